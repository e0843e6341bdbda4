#include "vm/assets/form.h"

namespace toco::assets {

Kind check_form(std::string_view /*bytes*/) { return Kind::Image; }

}  // namespace toco::assets

#include "suite/interrupter.h"

namespace toco::suite {

void Interrupter::interrupt() {
  const std::scoped_lock lock(mutex_);
  interrupted_ = true;
  for (Machine* machine : machines_) machine->cancel();
}

Interrupter::Scope::Scope(Interrupter* interrupter, Machine& machine)
    : interrupter_(interrupter), machine_(&machine) {
  if (interrupter == nullptr) return;
  const std::scoped_lock lock(interrupter->mutex_);
  interrupter->machines_.insert(&machine);
  if (interrupter->interrupted_) machine.cancel();
}

Interrupter::Scope::~Scope() {
  if (interrupter_ == nullptr) return;
  const std::scoped_lock lock(interrupter_->mutex_);
  interrupter_->machines_.erase(machine_);
}

}  // namespace toco::suite

#include "compiler/llvm/target.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>

#include <algorithm>
#include <set>

#include "vm/error.h"

namespace toco::native {

Target host_target(Simd simd) {
  const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  const auto has = [&](std::initializer_list<const char*> names) {
    return std::ranges::all_of(names, [&](const char* name) { return features.lookup(name); });
  };
  Simd best = Simd::Sse2;
  if (has({"avx2", "fma", "bmi", "bmi2", "lzcnt", "movbe", "f16c"})) best = Simd::Avx2;
  if (best == Simd::Avx2 && has({"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}))
    best = Simd::Avx512;
  if (simd > best) {
    throw Error(std::string("this processor has no ") + (simd == Simd::Avx2 ? "AVX2" : "AVX-512") +
                "; leave out --simd to use what it has");
  }

  Target target{llvm::sys::getProcessTriple(), llvm::sys::getHostCPUName().str(), "",
                simd == Simd::Native ? best : simd};
  if (target.simd < best) {
    target.cpu = target.simd == Simd::Avx2 ? "x86-64-v3" : "x86-64";
    return target;
  }
  std::set<std::string> sorted;
  for (const auto& feature : features)
    sorted.insert((feature.getValue() ? "+" : "-") + feature.getKey().str());
  for (const std::string& feature : sorted) target.features += (target.features.empty() ? "" : ",") + feature;
  return target;
}

}  // namespace toco::native

// libFuzzer's entry points, for scripts/fuzz.sh. FUZZ_TARGET names the target, and its seeds are written
// into FUZZ_CORPUS.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "fuzz/mutate.h"
#include "fuzz/seeds.h"
#include "fuzz/targets.h"

namespace {

using namespace marrow::fuzz;

const Target& target() {
  static const Target& chosen = []() -> const Target& {
    const char* name = std::getenv("FUZZ_TARGET");
    const auto found = std::ranges::find(targets(), name == nullptr ? "" : name, &Target::name);
    if (found == targets().end()) throw std::invalid_argument("FUZZ_TARGET names no target");
    return *found;
  }();
  return chosen;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* corpus = std::getenv("FUZZ_CORPUS");
  if (corpus == nullptr) return 0;
  int number = 0;
  for (const std::string& seed : target().seeds())
    std::ofstream(std::string(corpus) + "/seed-" + std::to_string(++number), std::ios::binary) << seed;
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  target().run({reinterpret_cast<const char*>(data), size});
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  Random random(seed);
  random.discard(2);
  const bool isJson = target().name.starts_with("gltf");
  const uint32_t way = random() % 10;
  if (way < (isJson ? 1U : 6U)) return LLVMFuzzerMutate(data, size, room);
  const std::string input(data, data + size);
  std::string mutant;
  if (!isJson) {
    mutant = mutateText(input, random);
  } else if (way < 8) {
    mutant = mutateJson(input, random);
  } else {
    const size_t views = split(input)[0].size();
    mutant = input.substr(0, views) + mutateText(input.substr(views), random);
  }
  return mutant.copy(reinterpret_cast<char*>(data), room);
}
}
// NOLINTEND(readability-identifier-naming)

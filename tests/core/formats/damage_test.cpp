// A damaged file is either refused with an error, or opens as a valid asset that can be written.
#include <doctest/doctest.h>

#include "fuzz/mutate.h"
#include "fuzz/seeds.h"
#include "fuzz/targets.h"

namespace marrow::fuzz {
namespace {

TEST_CASE("every seed of the fuzzer is a file that opens") {
  for (const Target& target : targets()) {
    for (const std::string& seed : target.seeds()) CHECK_MESSAGE(target.run(seed), target.name, ": ", seed);
  }
}

TEST_CASE("damaged files never crash") {
  Random random(1);
  for (const Target& target : targets()) {
    const bool isJson = target.name.starts_with("gltf");
    const size_t rounds = isJson || target.name == "fbx" ? 10 : 400;
    for (const std::string& seed : target.seeds()) {
      for (size_t length = 0; length < seed.size(); length += 1 + seed.size() / rounds)
        CHECK_NOTHROW(target.run(seed.substr(0, length)));
      for (size_t round = 0; round < rounds; ++round) {
        std::string mutant = isJson ? mutateJson(seed, random) : mutateText(seed, random);
        if (round % 2 == 1) (mutant = seed)[random() % seed.size()] = static_cast<char>(random());
        CHECK_NOTHROW(target.run(mutant));
      }
    }
  }
}

// The sanitizers report any fault.
TEST_CASE("a number that no integer can hold is not taken for an index, a set or a count") {
  struct Finding {
    std::string_view target;
    size_t seed;
    std::string_view sound;
    std::string_view wrong;
  };
  const std::array findings{
      Finding{"gltf", 1, R"({"attributes":{"POSITION":0},"ext)", R"({"attributes":{"POSITION":-1e300},"ext)"},
      Finding{"gltf", 1, R"({"sampler":1,)", R"({"sampler":3e38,)"},
      Finding{"gltf", 1, R"("rotation":1})", R"("texCoord":3e38})"},
      Finding{"gltf", 0, R"([{"POSITION":4}])", R"([{"POSITION":4,"NORMAL":3e38}])"},
      Finding{"gltf", 1, R"("material":0,)", R"("material":2147483647,)"},
      Finding{"fbx", 0, "a: 0,4618615800", "a: 4618615800,0"}};
  for (const auto& [name, seed, sound, wrong] : findings) {
    const Target& target = *std::ranges::find(targets(), name, &Target::name);
    std::string input = target.seeds()[seed];
    const size_t index = input.find(sound);
    input.replace(index, sound.size(), wrong);
    // An input's length chooses whether it is also exported.
    for (int spaces = 0; spaces < 3; ++spaces) CHECK_NOTHROW(target.run(input.insert(index, " ")));
  }
}

void replaceEach(const Json& whole, Json& part, const std::string& views) {
  static const Json kWrong =
      Json::parse(R"([null, -1, 1, 3, 0.5, 2147483647, 4294967295, 1e300, "text", [], {}])");
  for (Json& child : part) {
    const Json original = child;
    for (const Json& wrong : kWrong) {
      child = wrong;
      CHECK_NOTHROW(rewrites(whole.dump() + views));
    }
    child = original;
    if (child.is_structured()) replaceEach(whole, child, views);
  }
}

TEST_CASE("no wrong value anywhere in a glTF crashes") {
  const std::string seed = gltfSeeds()[0];
  REQUIRE(rewrites(seed));
  const std::string_view text = split(seed)[0];
  Json json = Json::parse(text);
  replaceEach(json, json, seed.substr(text.size()));
}

}  // namespace
}  // namespace marrow::fuzz

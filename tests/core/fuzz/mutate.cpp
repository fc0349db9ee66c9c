#include "fuzz/mutate.h"

#include <limits>

#include "formats/samples.h"
#include "fuzz/seeds.h"

namespace marrow::fuzz {
namespace {

constexpr std::array kNumbers{"0",          "-1",    "255",  "65536", "2147483647", "4294967295",
                              "4294967297", "1e-30", "1e19", "3e38",  "-1e300",     "0.5",
                              "5120",       "5121",  "5123", "5125",  "5126"};

template <class List>
auto& pick(List& list, Random& random) {
  return list[random() % list.size()];
}

// Half are small, as an index or a count that is nearly right.
std::string anyNumber(Random& random) {
  return random() % 2 == 0 ? std::to_string(random() % (2U << random() % 4)) : pick(kNumbers, random);
}

struct Place {
  Json* owner;
  Json* value;
  std::string key;  // for an item of a list, the list's key and a bracket
};

void collect(Json& owner, const std::string& key, std::vector<Place>& places) {
  if (!owner.is_structured()) return;
  for (auto child = owner.begin(); child != owner.end(); ++child) {
    const std::string name = owner.is_object() ? child.key() : key + '[';
    places.push_back({&owner, &*child, name});
    collect(*child, name, places);
  }
}

// Every value of every seed.
const std::vector<Place>& donors() {
  static Json seeds;
  static std::vector<Place> places;
  if (places.empty()) {
    for (const std::string& seed : gltfSeeds()) seeds.push_back(Json::parse(split(seed)[0]));
    collect(seeds, "", places);
  }
  return places;
}

const Place& donorFor(const std::string& key, Random& random) {
  for (int attempt = 0; attempt < 2000; ++attempt) {
    if (const Place& donor = pick(donors(), random); donor.key == key) return donor;
  }
  return pick(donors(), random);
}

void change(const Place& place, Random& random) {
  constexpr std::array kWrong{"null", "[]", "{}", "\"\"", "true", "[0]", "[[]]", "{\"a\":0}"};
  Json& owner = *place.owner;
  const uint32_t way = random() % 10;
  if (way == 0) {
    *place.value = Json::parse(pick(kWrong, random));
  } else if (way <= 2 && owner.is_object()) {
    owner.erase(place.key);
  } else if (way == 1) {
    owner.erase(place.value - &owner[0]);
  } else if (way <= 4 && owner.is_array()) {
    owner.push_back(Json(way == 4 ? *donorFor(place.key, random).value : *place.value));
  } else if (const Json& like = *donorFor(place.key, random).owner; way <= 4 && like.is_object()) {
    const auto other = std::next(like.begin(), random() % like.size());
    owner[other.key()] = *other;
  } else {
    *place.value =
        place.value->is_number() ? Json::parse(anyNumber(random)) : *donorFor(place.key, random).value;
  }
}

}  // namespace

std::string mutateText(std::string input, Random& random) {
  using Float = std::numeric_limits<float>;
  constexpr std::array kFloats{
      0.0F, -1.0F, 1e-30F, 1e19F, Float::max(), Float::infinity(), Float::quiet_NaN()};
  if (input.empty()) return input;
  const size_t at = random() % input.size();
  const uint32_t way = random() % 8;
  if (way == 0) return input.replace(at, sizeof(float), samples::packed({pick(kFloats, random)}));
  if (way <= 3) {
    const size_t start = input.rfind('\n', at) + 1;
    const std::string line = input.substr(start, input.find('\n', start) - start) + '\n';
    if (way == 1) return input.erase(start, line.size());
    return input.insert(way == 2 ? start : input.rfind('\n', random() % input.size()) + 1, line);
  }
  const size_t start = std::min(input.find_first_of("-0123456789", at), input.size());
  return input.replace(start, input.find_first_not_of("-.0123456789", start) - start, anyNumber(random));
}

std::string mutateJson(std::string_view input, Random& random) {
  const std::string_view text = split(input)[0];
  Json json = Json::parse(text, nullptr, false);
  do {
    std::vector<Place> places;
    collect(json, "", places);
    if (places.empty()) return std::string(input);
    change(pick(places, random), random);
  } while (random() % 3 == 0);
  return json.dump().append(input.substr(text.size()));
}

}  // namespace marrow::fuzz

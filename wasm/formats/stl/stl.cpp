#include "formats/stl/stl.h"

#include <bit>

#include "formats/binary.h"
#include "geometry/distinct.h"
#include "gltf/limits.h"
#include "gltf/surface.h"
#include "gltf/text.h"

namespace marrow {
namespace {

constexpr size_t kHeaderSize = 84;
constexpr size_t kFacetSize = 50;
constexpr uint32_t kUncoloured = 0x8000;

class Facets {
 public:
  // `colour` has five bits a channel, red lowest.
  void addCorner(const std::array<float, 3>& xyz, uint32_t colour = kUncoloured) {
    indices_.push_back(corners_.add({bitsOf(xyz[0]), bitsOf(xyz[1]), bitsOf(xyz[2]), colour}));
    coloured_ |= colour != kUncoloured;
  }

  void addLoop(const std::vector<std::array<float, 3>>& loop) {
    for (size_t i = 2; i < loop.size(); ++i) {
      for (const size_t corner : {size_t{0}, i - 1, i}) addCorner(loop[corner]);
    }
  }

  void moveTo(Document& document, const std::string& name) {
    std::vector<Surface> surfaces(1);
    Surface& surface = surfaces[0];
    for (const auto& [x, y, z, colour] : corners_.keys()) {
      surface.positions.emplace_back(std::bit_cast<float>(x), std::bit_cast<float>(y),
                                     std::bit_cast<float>(z));
      if (!coloured_) continue;
      const uint32_t rgb = colour == kUncoloured ? 0x7FFF : colour;
      surface.colours.emplace_back(Eigen::Vector4f(rgb & 31, rgb >> 5 & 31, rgb >> 10 & 31, 31) / 31);
    }
    surface.indices = std::move(indices_);
    *this = {};
    addObject(document, name, std::move(surfaces));
  }

 private:
  Distinct<4> corners_;
  std::vector<uint32_t> indices_;
  bool coloured_ = false;
};

// Materialise's header gives the whole object's colour as `COLOR=` and four bytes.
std::optional<uint32_t> objectColour(std::string_view file) {
  constexpr std::string_view key = "COLOR=";
  const size_t start = file.substr(0, kHeaderSize - 8).find(key);
  if (start == std::string_view::npos) return std::nullopt;
  const auto channel = [&](size_t index) -> uint32_t {
    return valueAt<uint8_t>(file, start + key.size() + index) >> 3;
  };
  return channel(0) | channel(1) << 5 | channel(2) << 10;
}

// Materialise clears the top bit of a facet with its own colour. VisCAM and SolidView set that bit, and
// put blue lowest.
uint32_t facetColour(uint32_t bits, std::optional<uint32_t> object) {
  const bool marked = (bits & kUncoloured) != 0;
  if (object) return marked ? *object : bits;
  return marked ? (bits >> 10 & 31) | (bits & 31 << 5) | (bits & 31) << 10 : kUncoloured;
}

Document readBinary(std::string_view file, const std::string& name) {
  if (file.size() < kHeaderSize) throw damaged("it is too short to be an STL file");
  const size_t room = (file.size() - kHeaderSize) / kFacetSize;
  size_t count = valueAt<uint32_t>(file, kHeaderSize - 4);
  if (count == 0) count = room;  // streaming writers leave the count unset
  if (count > room) {
    throw damaged("it claims " + std::to_string(count) + " triangles but is cut short after " +
                  std::to_string(room));
  }
  kTriangleLimit.check(count);
  const size_t end = kHeaderSize + count * kFacetSize;
  // Words that are all zero were never filled in; they do not mean black.
  bool anyWord = false;
  for (size_t facet = kHeaderSize; facet < end; facet += kFacetSize)
    anyWord |= valueAt<uint16_t>(file, facet + 48) != 0;
  const std::optional<uint32_t> object = objectColour(file);
  Facets facets;
  for (size_t facet = kHeaderSize; facet < end; facet += kFacetSize) {
    const uint32_t colour =
        anyWord ? facetColour(valueAt<uint16_t>(file, facet + 48), object) : object.value_or(kUncoloured);
    for (size_t corner = 1; corner <= 3; ++corner) {
      facets.addCorner(valueAt<std::array<float, 3>>(file, facet + 12 * corner), colour);
    }
  }
  Document document;
  facets.moveTo(document, name);
  return document;
}

Document readAscii(std::string_view file, const std::string& name) {
  Document document;
  Facets facets;
  std::string solid = name;
  std::vector<std::array<float, 3>> loop;
  size_t triangles = 0;
  Lines lines(file);
  while (auto line = lines.next()) {
    // Some writers put a whole facet on one line.
    for (std::string word; !(word = lowercase(takeWord(*line))).empty() && word != "endsolid";) {
      if (word == "solid") {
        facets.moveTo(document, solid);
        solid = trim(*line).empty() ? name : std::string(trim(*line));
        break;
      }
      if (word == "vertex") {
        loop.push_back(
            {lines.takeCoordinate(*line), lines.takeCoordinate(*line), lines.takeCoordinate(*line)});
      } else if (word == "endloop") {
        if (loop.size() < 3) throw lines.fault("ends a facet of fewer than three corners");
        kTriangleLimit.check(triangles += loop.size() - 2);
        facets.addLoop(loop);
        loop.clear();
      }
    }
  }
  if (!loop.empty()) throw damaged("it is cut short in the middle of a facet");
  facets.moveTo(document, solid);
  return document;
}

// Many binary files begin with "solid" too, but their triangle count always holds a zero byte.
bool isAscii(std::string_view file) {
  std::string_view start = Lines(file).rest();
  const bool hasCount = file.size() >= kHeaderSize && file[kHeaderSize - 1] == 0;
  return !hasCount && lowercase(takeWord(start).substr(0, 5)) == "solid";
}

}  // namespace

Document readStl(std::string_view file, const std::string& name) {
  return isAscii(file) ? readAscii(file, name) : readBinary(file, name);
}

}  // namespace marrow

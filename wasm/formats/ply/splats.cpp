#include "formats/ply/splats.h"

#include <numbers>
#include <utility>

#include "formats/splat/bits.h"
#include "gltf/splats.h"

namespace marrow {
namespace {

constexpr size_t kChunk = 256;  // splats that share their bounds in a compressed file
constexpr size_t kRowsAtOnce = 16'384;
// A logarithm and a logit must be finite for other programs to read them.
constexpr float kMinScale = 1e-30f;
constexpr float kMinOpacity = 1e-7f;

std::string numbered(const char* stem, size_t number) {
  return stem + std::to_string(number);
}

// One property of every row.
struct Column {
  std::string_view bytes;
  size_t stride = 0;

  template <class Value = float>
  [[nodiscard]] Value at(size_t row) const {
    return valueAt<Value>(bytes, row * stride);
  }
};

// Finds columns where they lie in the file. Only an unusual encoding is first decoded to floats.
class Columns {
 public:
  explicit Columns(PlyTable& table) : table_(table) {
    const auto isPlain = [&](const PlyElement& element) {
      return element.count == 0 || std::ranges::none_of(element.properties, [](const PlyProperty& property) {
               return property.lengthType.has_value();
             });
    };
    isInPlace_ =
        table.encoding == PlyTable::Encoding::LittleEndian && std::ranges::all_of(table.elements, isPlain);
  }

  Column floats(std::string_view element, const std::string& name) {
    const PlyProperty& property = require(element, name);
    if (isInPlace_ && property.type.isFloat && property.type.size == sizeof(float)) return locate(property);
    if (!std::exchange(isDecoded_, true)) readPlyBody(table_);
    return {{reinterpret_cast<const char*>(property.values.data()), property.values.size() * sizeof(float)},
            sizeof(float)};
  }

  [[nodiscard]] Column whole(std::string_view element, const std::string& name, int size) const {
    const PlyProperty& property = require(element, name);
    if (!isInPlace_ || property.type.isFloat || property.type.size != size)
      throw damaged("its " + name + " is not stored as a compressed PLY stores it");
    return locate(property);
  }

  // Of a channel, without degree 0.
  [[nodiscard]] size_t restCount(std::string_view element) const {
    size_t count = 0;
    while (table_.find(element).find({numbered("f_rest_", count)}) != nullptr) ++count;
    const auto degrees = static_cast<size_t>(std::sqrt(count / 3.0 + 1));
    if (3 * (degrees * degrees - 1) != count)
      throw damaged("its " + std::to_string(count) + " f_rest properties make no whole degree of harmonics");
    return count / 3;
  }

 private:
  [[nodiscard]] const PlyProperty& require(std::string_view element, const std::string& name) const {
    if (const PlyProperty* property = table_.find(element).find({name})) return *property;
    throw Error("UNSUPPORTED_FORMAT", "Its splats have no \"" + name +
                                          "\" property. Export them as a standard 3DGS PLY, or as SPZ.");
  }

  [[nodiscard]] Column locate(const PlyProperty& wanted) const {
    size_t start = 0;
    for (const PlyElement& element : table_.elements) {
      size_t stride = 0;
      std::optional<size_t> offset;
      for (const PlyProperty& property : element.properties) {
        if (&property == &wanted) offset = stride;
        stride += property.type.size;
      }
      if (offset) return {table_.body.substr(std::min(start + *offset, table_.body.size())), stride};
      start += element.count * stride;
    }
    return {};
  }

  PlyTable& table_;
  bool isInPlace_ = false;
  bool isDecoded_ = false;
};

using Triple = std::array<Column, 3>;

template <class Value = float>
Vec3 tripleAt(const Triple& columns, size_t row) {
  return Eigen::Vector3<Value>(columns[0].at<Value>(row), columns[1].at<Value>(row),
                               columns[2].at<Value>(row))
      .template cast<float>();
}

Triple findTriple(Columns& columns, std::string_view element, const std::string& stem,
                  const std::array<const char*, 3>& endings) {
  return {columns.floats(element, stem + endings[0]), columns.floats(element, stem + endings[1]),
          columns.floats(element, stem + endings[2])};
}

// The file has all of red's coefficients, then green's, then blue's.
template <class Find>
std::vector<Triple> findRest(size_t count, Find find) {
  std::vector<Triple> rest(count);
  for (size_t index = 0; index < 3 * count; ++index)
    rest[index % count][index / count] = find(numbered("f_rest_", index));
  return rest;
}

Splats readPlain(const PlyElement& vertices, Columns& columns) {
  const auto find = [&](const std::string& name) { return columns.floats("vertex", name); };
  const auto has = [&](std::string_view name) { return vertices.find({name}) != nullptr; };
  const Triple centres = findTriple(columns, "vertex", "", {"x", "y", "z"});
  // 2D Gaussians (Huang et al. 2024) have no third scale.
  const bool isFlat = !has("scale_2");
  const Triple scales = findTriple(columns, "vertex", "scale_", {"0", "1", isFlat ? "1" : "2"});
  const Column scalar = find("rot_0");
  const Triple vector = findTriple(columns, "vertex", "rot_", {"1", "2", "3"});
  const Column opacities = find("opacity");
  const bool hasBytes = !has("f_dc_0") && has("red");
  const Triple colours = hasBytes ? findTriple(columns, "vertex", "", {"red", "green", "blue"})
                                  : findTriple(columns, "vertex", "f_dc_", {"0", "1", "2"});
  const float fullColour = hasBytes && !vertices.find({"red"})->type.isFloat ? 255 : 1;
  const std::vector<Triple> rest = findRest(columns.restCount("vertex"), find);

  Splats splats(vertices.count, 1 + rest.size());
  for (size_t row = 0; row < vertices.count; ++row) {
    splats.centres[row] = tripleAt(centres, row);
    splats.scales[row] = tripleAt(scales, row).array().exp();
    if (isFlat) splats.scales[row].z() = 0;
    splats.rotations[row] << tripleAt(vector, row), scalar.at(row);
    splats.opacities[row] = 1 / (1 + std::exp(-opacities.at(row)));
    const Vec3 colour = tripleAt(colours, row);
    splats.harmonics[0][row] = hasBytes ? toBaseHarmonic(colour / fullColour) : colour;
    for (size_t harmonic = 0; harmonic < rest.size(); ++harmonic)
      splats.harmonics[harmonic + 1][row] = tripleAt(rest[harmonic], row);
  }
  return splats;
}

// Three numbers from 0 to 1, highest first, from the low end of a word.
Vec3 unpack(uint32_t word, const std::array<uint32_t, 3>& widths) {
  Vec3 values;
  for (int axis = 2; axis >= 0; word >>= widths[axis--]) {
    const uint32_t full = (1U << widths[axis]) - 1;
    values[axis] = static_cast<float>(word & full) / static_cast<float>(full);
  }
  return values;
}

// The bounds that each chunk's numbers run between.
struct Range {
  Triple low;
  Triple high;

  Range(Columns& columns, const std::string& stem, const std::array<const char*, 3>& endings)
      : low(findTriple(columns, "chunk", "min_" + stem, endings)),
        high(findTriple(columns, "chunk", "max_" + stem, endings)) {}

  [[nodiscard]] Vec3 at(size_t row, const Vec3& shares) const {
    const Vec3 from = tripleAt(low, row / kChunk);
    return from + shares.cwiseProduct(tripleAt(high, row / kChunk) - from);
  }
};

Splats readCompressed(const PlyTable& table, Columns& columns) {
  const size_t count = table.find("vertex").count;
  const auto packed = [&](const char* name) { return columns.whole("vertex", name, sizeof(uint32_t)); };
  const Column centres = packed("packed_position");
  const Column rotations = packed("packed_rotation");
  const Column scales = packed("packed_scale");
  const Column colours = packed("packed_color");
  const std::vector<Triple> rest = findRest(
      columns.restCount("sh"), [&](const std::string& name) { return columns.whole("sh", name, 1); });
  if (table.find("chunk").count * uint64_t{kChunk} < count ||
      (!rest.empty() && table.find("sh").count < count))
    throw damaged("it has too few chunks or harmonics for its splats");
  const Range positions(columns, "", {"x", "y", "z"});
  const Range sizes(columns, "scale_", {"x", "y", "z"});
  std::optional<Range> tints;  // early files have none
  if (table.find("chunk").find({"min_r"}) != nullptr) tints.emplace(columns, "", std::array{"r", "g", "b"});

  Splats splats(count, 1 + rest.size());
  for (size_t row = 0; row < count; ++row) {
    splats.centres[row] = positions.at(row, unpack(centres.at<uint32_t>(row), {11, 10, 11}));
    splats.scales[row] = sizes.at(row, unpack(scales.at<uint32_t>(row), {11, 10, 11})).array().exp();
    const auto rotation = rotations.at<uint32_t>(row);
    const Vec3 others = (unpack(rotation, {10, 10, 10}).array() - 0.5f) * std::numbers::sqrt2_v<float>;
    splats.rotations[row] = fromScalarFirst(withLargest(others, rotation >> 30U));
    const auto rgba = colours.at<uint32_t>(row);
    const Vec3 colour = unpack(rgba >> 8U, {8, 8, 8});
    splats.harmonics[0][row] = toBaseHarmonic(tints ? tints->at(row, colour) : colour);
    splats.opacities[row] = static_cast<float>(rgba & 255U) / 255;
    for (size_t harmonic = 0; harmonic < rest.size(); ++harmonic)
      splats.harmonics[harmonic + 1][row] = (tripleAt<uint8_t>(rest[harmonic], row).array() - 127.5f) / 32;
  }
  return splats;
}

// The original's order, normals and all, since some viewers do not read the names.
std::vector<std::string> propertyNames(size_t restCount) {
  std::vector<std::string> names{"x", "y", "z", "nx", "ny", "nz"};
  const auto addNumbered = [&](const char* stem, size_t count) {
    for (size_t number = 0; number < count; ++number) names.push_back(numbered(stem, number));
  };
  addNumbered("f_dc_", 3);
  addNumbered("f_rest_", 3 * restCount);
  names.emplace_back("opacity");
  addNumbered("scale_", 3);
  addNumbered("rot_", 4);
  return names;
}

void appendRow(const Splats& splats, size_t splat, std::vector<float>& row) {
  const auto add = [&](const Vec3& values) { row.insert(row.end(), values.begin(), values.end()); };
  add(splats.centres[splat]);
  add(Vec3::Zero());
  add(splats.harmonics.empty() ? Vec3::Zero() : splats.harmonics[0][splat]);
  for (int channel = 0; channel < 3; ++channel) {
    for (size_t harmonic = 1; harmonic < splats.harmonics.size(); ++harmonic)
      row.push_back(splats.harmonics[harmonic][splat][channel]);
  }
  const float opacity = std::clamp(splats.opacities[splat], kMinOpacity, 1 - kMinOpacity);
  row.push_back(std::log(opacity / (1 - opacity)));
  add(splats.scales[splat].array().max(kMinScale).log());
  row.push_back(splats.rotations[splat].w());
  add(splats.rotations[splat].head<3>());
}

}  // namespace

bool holdsSplats(const PlyTable& header) {
  return header.find("vertex").find({"f_dc_0", "rot_0", "packed_position"}) != nullptr;
}

Splats readSplatPly(PlyTable header) {
  const PlyElement& vertices = header.find("vertex");
  kSplatLimit.check(vertices.count);
  Columns columns(header);
  return vertices.find({"packed_position"}) == nullptr ? readPlain(vertices, columns)
                                                       : readCompressed(header, columns);
}

void writeSplatPly(const Splats& splats,
                   const std::function<void(const Bytes& piece, uint64_t total)>& emit) {
  const std::vector<std::string> names = propertyNames(std::max<size_t>(splats.harmonics.size(), 1) - 1);
  std::string header =
      numbered("ply\nformat binary_little_endian 1.0\ncomment Marrow\nelement vertex ", splats.size());
  for (const std::string& name : names) header += "\nproperty float " + name;
  header += "\nend_header\n";
  const uint64_t total = header.size() + uint64_t{splats.size()} * names.size() * sizeof(float);
  emit({header.begin(), header.end()}, total);
  for (size_t first = 0; first < splats.size(); first += kRowsAtOnce) {
    std::vector<float> rows;
    rows.reserve(kRowsAtOnce * names.size());
    for (size_t splat = first; splat < std::min(first + kRowsAtOnce, splats.size()); ++splat)
      appendRow(splats, splat, rows);
    emit(toBytes(rows), total);
  }
}

}  // namespace marrow

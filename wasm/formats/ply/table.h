#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace marrow {

struct PlyType {
  int size = 0;
  bool isSigned = false;
  bool isFloat = false;
};

struct PlyProperty {
  std::string name;  // lower case
  PlyType type;
  std::optional<PlyType> lengthType;  // of a list
  std::vector<float> values;          // floats hold every index below the vertex limit exactly
  std::vector<uint32_t> lengths;      // one per row of a list
};

struct PlyElement {
  std::string name;  // lower case
  size_t count = 0;
  std::vector<PlyProperty> properties;

  // The first property with one of these names that is, or is not, a list.
  [[nodiscard]] const PlyProperty* find(std::initializer_list<std::string_view> names,
                                        bool list = false) const;
};

// A PLY file's elements as columns of numbers, with no meaning attached.
struct PlyTable {
  enum class Encoding : uint8_t { Ascii, LittleEndian, BigEndian };

  Encoding encoding = Encoding::Ascii;
  std::vector<std::string> comments;
  std::vector<PlyElement> elements;
  std::string_view body;

  // An element with no rows when there is none of that name.
  [[nodiscard]] const PlyElement& find(std::string_view name) const;
};

// Throws INVALID_FILE when the body is too short for the rows that the header claims.
PlyTable readPlyHeader(std::string_view file);
void readPlyBody(PlyTable& table);

}  // namespace marrow

#include "formats/ply/table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "gltf/limits.h"
#include "gltf/text.h"

namespace marrow {
namespace {

using Encoding = PlyTable::Encoding;

// Properties are looked up by a search.
constexpr Limit kHeaderLimit{10'000, "10,000 elements and properties", "Export it with fewer."};

PlyType parseType(std::string_view word, const Lines& lines) {
  struct Named {
    std::string_view name;
    std::string_view sizedName;
    PlyType type;
  };
  static constexpr std::array<Named, 10> kTypes{{{"char", "int8", {1, true}},
                                                 {"uchar", "uint8", {1}},
                                                 {"short", "int16", {2, true}},
                                                 {"ushort", "uint16", {2}},
                                                 {"int", "int32", {4, true}},
                                                 {"uint", "uint32", {4}},
                                                 {"long", "int64", {8, true}},
                                                 {"ulong", "uint64", {8}},
                                                 {"float", "float32", {4, true, true}},
                                                 {"double", "float64", {8, true, true}}}};
  for (const Named& named : kTypes) {
    if (word == named.name || word == named.sizedName) return named.type;
  }
  throw lines.fault("names the unknown type " + excerpt(word));
}

Encoding parseEncoding(std::string_view word, const Lines& lines) {
  if (word == "ascii") return Encoding::Ascii;
  if (word == "binary_little_endian") return Encoding::LittleEndian;
  if (word == "binary_big_endian") return Encoding::BigEndian;
  throw lines.fault("names the unknown format " + excerpt(word));
}

PlyElement parseElement(std::string_view words, const Lines& lines) {
  PlyElement element;
  element.name = takeWord(words);
  const double count = parseNumber(takeWord(words)).value_or(-1);
  if (std::isnan(count) || count < 0 || count > UINT32_MAX) throw lines.fault("has no usable count");
  element.count = static_cast<size_t>(count);
  return element;
}

PlyProperty parseProperty(std::string_view words, const Lines& lines) {
  PlyProperty property;
  std::string_view type = takeWord(words);
  if (type == "list") {
    property.lengthType = parseType(takeWord(words), lines);
    type = takeWord(words);
  }
  property.type = parseType(type, lines);
  property.name = takeWord(words);
  return property;
}

void checkRoom(const PlyTable& table) {
  uint64_t least = 0;
  for (const PlyElement& element : table.elements) {
    for (const PlyProperty& property : element.properties) {
      const int size =
          table.encoding == Encoding::Ascii ? 1 : property.lengthType.value_or(property.type).size;
      least += uint64_t{element.count} * size;
    }
    if (least > table.body.size()) {
      throw damaged("it is too short for the " + std::to_string(element.count) + " " + excerpt(element.name) +
                    " rows that its header claims");
    }
  }
}

class BodyReader {
 public:
  explicit BodyReader(const PlyTable& table) : rest_(table.body), encoding_(table.encoding) {}

  void readRow(PlyElement& element) {
    for (PlyProperty& property : element.properties) {
      uint32_t length = 1;
      if (property.lengthType) {
        const double claimed = read(*property.lengthType);
        if (std::isnan(claimed) || claimed < 0 || claimed > rest_.size()) throw cutShort();
        length = property.lengths.emplace_back(claimed);
      }
      for (uint32_t i = 0; i < length; ++i)
        property.values.push_back(static_cast<float>(read(property.type)));
    }
  }

 private:
  static Error cutShort() { return damaged("it is cut short, or its data does not match its header"); }

  double read(PlyType type) { return encoding_ == Encoding::Ascii ? readWord() : readBinary(type); }

  double readWord() {
    const std::string_view word = takeWord(rest_);
    if (const auto number = parseNumber(word)) return *number;
    throw word.empty() ? cutShort() : damaged("it has " + excerpt(word) + " where a number belongs");
  }

  double readBinary(PlyType type) {
    if (std::cmp_less(rest_.size(), type.size)) throw cutShort();
    uint64_t bits = 0;
    for (int i = 0; i < type.size; ++i) {
      bits =
          bits << 8 | static_cast<uint8_t>(rest_[encoding_ == Encoding::BigEndian ? i : type.size - 1 - i]);
    }
    rest_.remove_prefix(type.size);
    if (type.isFloat)
      return type.size == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<uint32_t>(bits));
    const int spare = 64 - 8 * type.size;
    return type.isSigned ? static_cast<double>(static_cast<int64_t>(bits << spare) >> spare)
                         : static_cast<double>(bits);
  }

  std::string_view rest_;
  Encoding encoding_;
};

}  // namespace

const PlyProperty* PlyElement::find(std::initializer_list<std::string_view> names, bool list) const {
  const auto found = std::ranges::find_if(properties, [&](const PlyProperty& property) {
    return property.lengthType.has_value() == list && std::ranges::find(names, property.name) != names.end();
  });
  return found == properties.end() ? nullptr : &*found;
}

const PlyElement& PlyTable::find(std::string_view name) const {
  static const PlyElement absent;
  const auto found = std::ranges::find(elements, name, &PlyElement::name);
  return found == elements.end() ? absent : *found;
}

PlyTable readPlyHeader(std::string_view file) {
  PlyTable table;
  Lines lines(file);
  bool usesLineFeeds = false;
  size_t declarations = 0;
  while (auto line = lines.next()) {
    const std::string keyword = lowercase(takeWord(*line));
    const std::string words = lowercase(trim(*line));
    const bool endsInLineFeed = file[file.size() - lines.rest().size() - 1] == '\n';
    if (keyword == "end_header") {
      table.body = lines.rest();
      // Where lines end in CR alone, a line feed here is the first byte of the data.
      if (endsInLineFeed && !usesLineFeeds) table.body = file.substr(file.size() - table.body.size() - 1);
      checkRoom(table);
      return table;
    }
    usesLineFeeds |= endsInLineFeed;
    if (keyword == "element" || keyword == "property") kHeaderLimit.check(++declarations);
    if (keyword == "format") {
      std::string_view rest = words;
      table.encoding = parseEncoding(takeWord(rest), lines);
    } else if (keyword == "comment") {
      table.comments.emplace_back(trim(*line));
    } else if (keyword == "element") {
      table.elements.push_back(parseElement(words, lines));
    } else if (keyword == "property") {
      if (table.elements.empty()) throw lines.fault("has a property outside any element");
      table.elements.back().properties.push_back(parseProperty(words, lines));
    } else if (keyword.find("element") != std::string::npos ||
               keyword.find("property") != std::string::npos) {
      throw lines.fault("has stray characters in " + excerpt(keyword));
    }
  }
  throw damaged("its PLY header never ends");
}

void readPlyBody(PlyTable& table) {
  BodyReader reader(table);
  for (PlyElement& element : table.elements) {
    if (element.properties.empty()) continue;
    for (PlyProperty& property : element.properties) property.values.reserve(element.count);
    for (size_t row = 0; row < element.count; ++row) reader.readRow(element);
  }
}

}  // namespace marrow

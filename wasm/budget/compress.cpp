#include "budget/compress.h"

#include <map>
#include <set>

#include "gltf/accessor.h"
#include "gltf/glb.h"
#include "gltf/prune.h"

namespace marrow {
namespace {

constexpr int kByte = 5120;
constexpr int kShort = 5122;

constexpr int kBits = 14;          // over the range of an accessor's values
constexpr int kPositionBits = 16;  // with fewer, the two sides of a cut would meet
constexpr int kUvBits = 15;
constexpr int kColourBits = 10;
constexpr int kMantissaBits = 22;  // of the filter's 24, with a sign and room to round up

enum class Use : uint8_t { Attribute, Triangles, Keys };

// Accessors that are encoded alike share a buffer view, which spares their JSON.
struct Stream {
  Use use;
  int stride;
  bool isExponential;

  auto operator<=>(const Stream&) const = default;
};

template <class Integer>
Bytes toIntegers(std::span<const float> values, float scale, size_t width, size_t paddedWidth) {
  std::vector<Integer> whole(values.size() / width * paddedWidth);
  for (size_t at = 0; at < values.size(); ++at) {
    whole[at / width * paddedWidth + at % width] = static_cast<Integer>(
        std::clamp<float>(std::rint(scale * values[at]), std::numeric_limits<Integer>::min(),
                          std::numeric_limits<Integer>::max()));
  }
  return toBytes(whole);
}

class Compressor {
 public:
  explicit Compressor(Document& document) : document_(document), model_(parseModel(document)) {}

  [[nodiscard]] const GltfModel& model() const { return model_; }

  void addPrimitive(const tinygltf::Primitive& primitive) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLES && claim(primitive.indices) &&
        countOf(primitive.indices) % 3 == 0) {
      const std::vector<uint32_t> indices = readIndices(model_, primitive.indices);
      if (std::ranges::max(indices) < UINT16_MAX) {
        put(primitive.indices, {Use::Triangles, 2, false},
            toBytes(std::vector<uint16_t>(indices.begin(), indices.end())), gl::kUnsignedShort);
      } else {
        put(primitive.indices, {Use::Triangles, 4, false}, toBytes(indices), gl::kUnsignedInt);
      }
    }
    for (const auto& [name, accessor] : primitive.attributes) {
      if (claim(accessor)) addAttribute(name, accessor, !primitive.attributes.contains("WEIGHTS_1"));
    }
    for (const auto& target : primitive.targets) {
      for (const auto& [name, accessor] : target) {
        if (claim(accessor)) putRounded(accessor, Use::Attribute, kBits);
      }
    }
  }

  void addClip(const Json& clip) {
    for (const Json& channel : items(clip, "channels")) {
      const auto samplers = items(clip, "samplers");
      const Json& sampler = samplers[indexBelow(member(channel, "sampler"), samplers.size(), "samplers")];
      const auto output =
          static_cast<int>(indexBelow(member(sampler, "output"), model_.accessors.size(), "accessors"));
      addTimes(static_cast<int>(indexBelow(member(sampler, "input"), model_.accessors.size(), "accessors")));
      if (!claim(output)) continue;
      // A spline's tangents may be longer than one.
      if (member(member(channel, "target"), "path") == "rotation" && widthOf(output) == 4 &&
          member(sampler, "interpolation") != "CUBICSPLINE") {
        put(output, {Use::Keys, 8, false}, toIntegers<int16_t>(read(output), INT16_MAX, 4, 4), kShort, true);
      } else {
        putRounded(output, Use::Keys, kBits);
      }
    }
  }

  void finish(const Encoder& encode) {
    for (const auto& [stream, held] : streams_) {
      const auto& [use, stride, isExponential] = stream;
      const std::string mode = use == Use::Triangles ? "TRIANGLES" : "ATTRIBUTES";
      const int view =
          addView(document_, encode({held.bytes, stride, mode}),
                  std::array{gl::kVertexBuffer, gl::kIndexBuffer, 0}.at(static_cast<size_t>(use)));
      Json& written = document_.json["bufferViews"][view];
      if (use == Use::Attribute) written["byteStride"] = stride;
      Json& packed = written["extensions"][kMeshopt] = {
          {"mode", mode}, {"byteStride", stride}, {"count", held.bytes.size() / stride}};
      if (isExponential) packed["filter"] = "EXPONENTIAL";
      for (const int accessor : held.accessors) document_.json["accessors"][accessor]["bufferView"] = view;
    }
    if (!streams_.empty()) declareExtension(document_, kMeshopt, true);
    prune(document_, std::vector(model_.nodes.size(), true));
  }

 private:
  struct Held {
    Bytes bytes;
    std::vector<int> accessors;
  };

  // Whether it is yet to be encoded. A sparse one is small already.
  bool claim(int accessor) {
    return accessor >= 0 && model_.accessors[accessor].bufferView >= 0 && countOf(accessor) > 0 &&
           !model_.accessors[accessor].sparse.isSparse && claimed_.insert(accessor).second;
  }

  [[nodiscard]] size_t countOf(int accessor) const { return model_.accessors[accessor].count; }

  [[nodiscard]] int widthOf(int accessor) const {
    return tinygltf::GetNumComponentsInType(model_.accessors[accessor].type);
  }

  [[nodiscard]] std::vector<float> read(int accessor) const {
    std::vector<float> values = readFloats(model_, accessor, widthOf(accessor), countOf(accessor));
    std::ranges::replace_if(values, [](float value) { return !std::isfinite(value); }, 0.0f);
    return values;
  }

  // Exactly, with the bounds that glTF requires of them.
  void addTimes(int accessor) {
    if (widthOf(accessor) != 1 || !claim(accessor)) return;
    const std::vector<float> times = read(accessor);
    put(accessor, {Use::Keys, 4, false}, toBytes(times), gl::kFloat);
    Json& written = document_.json["accessors"][accessor];
    written["min"][0] = std::ranges::min(times);
    written["max"][0] = std::ranges::max(times);
  }

  void addAttribute(const std::string& name, int accessor, bool hasOneSet) {
    const int width = widthOf(accessor);
    if ((name == "NORMAL" || name == "TANGENT") && width <= 4) {
      put(accessor, {Use::Attribute, 4, false}, toIntegers<int8_t>(read(accessor), INT8_MAX, width, 4), kByte,
          true);
      declareExtension(document_, "KHR_mesh_quantization", true);
    } else if (name.starts_with("JOINTS_") && width == 4) {
      put(accessor, {Use::Attribute, 8, false}, toIntegers<uint16_t>(read(accessor), 1, 4, 4),
          gl::kUnsignedShort);
    } else if (name == "WEIGHTS_0" && hasOneSet && width == 4) {
      put(accessor, {Use::Attribute, 4, false}, toWeights(read(accessor)), gl::kUnsignedByte, true);
    } else if (name == "POSITION" || name.starts_with("TEXCOORD_")) {
      putRounded(accessor, Use::Attribute, name == "POSITION" ? kPositionBits : kUvBits);
    } else if (name.starts_with("COLOR_")) {
      putRounded(accessor, Use::Attribute, kColourBits);
    } else {
      put(accessor, {Use::Attribute, 4 * width, false}, toBytes(read(accessor)), gl::kFloat);
    }
  }

  // Each four sum to 255, and no joint that had weight is left with none.
  static Bytes toWeights(std::span<const float> amounts) {
    Bytes whole = toIntegers<uint8_t>(amounts, UINT8_MAX, 4, 4);
    for (size_t slot = 0; slot < whole.size(); ++slot) {
      if (amounts[slot] > 0 && whole[slot] == 0) whole[slot] = 1;
      if (slot % 4 < 3) continue;
      const std::span own(&whole[slot - 3], 4);
      *std::ranges::max_element(own) += UINT8_MAX - own[0] - own[1] - own[2] - own[3];
    }
    return whole;
  }

  // The exponential filter: a signed mantissa of 24 bits under a power of two.
  void putRounded(int accessor, Use use, int bits) {
    std::vector<float> values = read(accessor);
    const auto [least, most] = std::ranges::minmax(values);
    const auto powerOver = [](float value) { return std::ilogb(std::clamp(value, 1e-20f, 1e30f)) + 1; };
    const int exponent =
        std::max(powerOver(most - least) - bits, powerOver(std::max(most, -least)) - kMantissaBits);
    std::vector<uint32_t> words;
    words.reserve(values.size());
    for (float& value : values) {
      const float mantissa = std::clamp(std::rint(std::ldexp(value, -exponent)), -8e6f, 8e6f);
      value = std::ldexp(mantissa, exponent);
      words.push_back((static_cast<uint32_t>(static_cast<int>(mantissa)) & 0xffffff) |
                      static_cast<uint32_t>(exponent) << 24);
    }
    const bool hasBounds = widthOf(accessor) == 3 && document_.json["accessors"][accessor].contains("min");
    put(accessor, {use, 4 * widthOf(accessor), true}, toBytes(words), gl::kFloat);
    if (hasBounds) setBounds(document_, accessor, values);
  }

  void put(int accessor, const Stream& stream, const Bytes& bytes, int componentType,
           bool isNormalised = false) {
    Held& held = streams_[stream];
    Json& written = document_.json["accessors"][accessor];
    for (const char* key : {"min", "max", "normalized"}) written.erase(key);
    if (isNormalised) written["normalized"] = true;
    written["componentType"] = componentType;
    written["byteOffset"] = held.bytes.size();
    held.bytes.insert(held.bytes.end(), bytes.begin(), bytes.end());
    held.accessors.push_back(accessor);
  }

  Document& document_;
  GltfModel model_;
  std::set<int> claimed_;
  std::map<Stream, Held> streams_;
};

}  // namespace

void compress(Document& document, const Encoder& encode) {
  Compressor compressor(document);
  for (const tinygltf::Mesh& mesh : compressor.model().meshes) {
    for (const tinygltf::Primitive& primitive : mesh.primitives) compressor.addPrimitive(primitive);
  }
  for (const Json& clip : items(document.json, "animations")) compressor.addClip(clip);
  compressor.finish(encode);
}

}  // namespace marrow

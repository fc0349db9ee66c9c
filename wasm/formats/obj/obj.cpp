#include "formats/obj/obj.h"

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>
#include <numeric>

#include "formats/obj/mtl.h"
#include "geometry/distinct.h"
#include "gltf/limits.h"
#include "gltf/surface.h"
#include "gltf/text.h"

namespace marrow {
namespace {

using Corner = Distinct<3>::Key;  // position, UV and normal, counted from 1; 0 where absent

// The elements of one object that share a material and a way of drawing.
struct Batch {
  Distinct<3> corners;
  std::vector<uint32_t> elements;  // indices into `corners`, one element after another
  std::vector<uint32_t> sizes;     // of each face
};

struct Object {
  std::string name;
  std::map<std::pair<std::string, Drawing>, Batch> batches;
};

// A name is copied for each element that follows it.
std::string nameIn(std::string_view words) {
  constexpr size_t kLongest = 1000;
  return truncated(trim(words), kLongest);
}

class ObjReader {
 public:
  ObjReader(std::string_view file, const std::string& name, SideFiles& files)
      : lines_(file), materials_(files), fileName_(name), objectName_(name) {}

  Document read() {
    while (const auto line = lines_.nextJoined()) readStatement(*line);
    if (highest_ > positions_.size()) {
      throw damaged("line " + std::to_string(highestLine_) + " uses vertex " + std::to_string(highest_) +
                    ", but there are only " + std::to_string(positions_.size()));
    }
    scaleColours();
    for (Object& object : objects_) {
      std::vector<Surface> surfaces;
      for (auto& [key, batch] : object.batches) {
        surfaces.push_back(toSurface(std::exchange(batch, {}), key.second));
        if (!surfaces.back().indices.empty()) surfaces.back().material = materials_.use(document_, key.first);
      }
      addObject(document_, object.name, std::move(surfaces));
    }
    return std::move(document_);
  }

 private:
  void readStatement(std::string_view words) {
    const std::string keyword = lowercase(takeWord(words));
    if (keyword == "v") {
      readPosition(words);
    } else if (keyword == "vt") {
      kVertexLimit.check(uvs_.size() + 1);
      uvs_.emplace_back(takeVector(words).head<2>());
    } else if (keyword == "vn") {
      kVertexLimit.check(normals_.size() + 1);
      normals_.push_back(takeVector(words));
    } else if (keyword == "f") {
      readFace(words);
    } else if (keyword == "l" || keyword == "p") {
      readLineOrPoints(words, keyword == "l" ? Drawing::Lines : Drawing::Points);
    } else if (keyword == "o" || keyword == "g") {
      readName(nameIn(words), keyword == "o");
    } else if (keyword == "usemtl") {
      material_ = nameIn(words);
      faces_ = nullptr;
    } else if (keyword == "mtllib") {
      materials_.load(std::string(trim(words)));
    } else if (keyword == "surf") {
      warn(document_, {"SURFACES_DROPPED", {{"kind", "free-form"}}});
    } else if (keyword.size() > 1 && keyword[0] == 'v' &&
               (keyword[1] == ',' || keyword[1] == ';' || (keyword[1] & 0x80) != 0)) {
      throw lines_.fault("separates its values with something other than spaces or tabs");
    }
  }

  // Exporters write NaN for the normals and UVs of degenerate faces, which is no reason to refuse a file.
  [[nodiscard]] Vec3 takeVector(std::string_view words) const {
    Vec3 vector = Vec3::Zero();
    for (float& value : vector) {
      const std::string_view word = takeWord(words);
      if (word.empty() || word.starts_with('#')) break;
      const auto number = parseNumber(word);
      if (!number) throw lines_.fault("has " + excerpt(word) + " where a number belongs");
      value = static_cast<float>(*number);
    }
    return vector;
  }

  void readPosition(std::string_view words) {
    kVertexLimit.check(positions_.size() + 1);
    for (float& value : positions_.emplace_back()) value = lines_.takeCoordinate(words);
    Eigen::Vector4f colour(0, 0, 0, -1);
    int count = 0;
    for (std::optional<float> value; count < 4 && (value = takeNumber(words)); ++count)
      colour[count] = *value;
    if (count < 3) return;  // nothing more, or a homogeneous coordinate
    colours_.resize(positions_.size(), Eigen::Vector4f::Constant(-1));
    colours_.back() = colour;
  }

  // Colours run to 1 or to 255. An unstated channel, negative until now, is full.
  void scaleColours() {
    if (colours_.empty()) return;
    colours_.resize(positions_.size(), Eigen::Vector4f::Constant(-1));
    const bool bytes =
        std::ranges::any_of(colours_, [](const auto& colour) { return colour.maxCoeff() >= 2; });
    const float full = bytes ? 255 : 1;
    for (auto& colour : colours_) {
      for (float& channel : colour) channel = channel == -1 ? 1 : channel / full;
    }
  }

  // A group that opens an object shares the object's name.
  void readName(const std::string& name, bool isObject) {
    if (isObject) owner_ = name;
    if (isObject || !awaitsFaces_) objectName_ = name.empty() ? fileName_ : name;
    awaitsFaces_ |= isObject;
    faces_ = nullptr;
  }

  Batch& batchFor(Drawing drawing) {
    awaitsFaces_ = false;
    const auto [found, isNew] = objectIndices_.try_emplace({owner_, objectName_}, objects_.size());
    if (isNew) objects_.push_back({objectName_, {}});
    const auto [batch, isNewBatch] = objects_[found->second].batches.try_emplace({material_, drawing});
    if (isNewBatch) kPlacementLimit.check(++batches_);
    return batch->second;
  }

  Corner parseCorner(std::string_view word) {
    const std::array counts{positions_.size(), uvs_.size(), normals_.size()};
    Corner corner{};
    const char* at = word.data() + static_cast<int>(word.starts_with('+'));
    const char* end = word.data() + word.size();
    for (size_t part = 0; part < 3 && at < end; ++part) {
      int32_t index = 0;
      at = std::from_chars(at, end, index).ptr;
      if (at < end && *at != '/') throw lines_.fault("has " + excerpt(word) + " where an index belongs");
      if (at < end) ++at;
      corner[part] = index < 0 ? std::max<int64_t>(0, int64_t{index} + 1 + counts[part]) : index;
    }
    if (corner[0] == 0) throw lines_.fault("uses vertex " + excerpt(word) + ", which does not exist");
    if (corner[0] > highest_) {
      highest_ = corner[0];
      highestLine_ = lines_.number();
    }
    return corner;
  }

  void parseCorners(std::string_view words) {
    corners_.clear();
    for (std::string_view word; !(word = takeWord(words)).empty() && word[0] != '#';) {
      kVertexLimit.check(corners_.size() + 1);
      corners_.push_back(parseCorner(word));
    }
  }

  void readFace(std::string_view words) {
    parseCorners(words);
    if (corners_.size() < 3) {
      warn(document_, {"FACES_DROPPED"});
      return;
    }
    kTriangleLimit.check(triangles_ += corners_.size() - 2);
    if (faces_ == nullptr) faces_ = &batchFor(Drawing::Triangles);
    faces_->sizes.push_back(corners_.size());
    lastNumbers_.resize(positions_.size() + 1);
    for (const Corner& corner : corners_) {
      uint32_t& last = lastNumbers_[corner[0] < lastNumbers_.size() ? corner[0] : 0];
      faces_->elements.push_back(last = faces_->corners.add(corner, last));
    }
  }

  void readLineOrPoints(std::string_view words, Drawing drawing) {
    parseCorners(words);
    kVertexLimit.check(strayCorners_ += corners_.size());
    Batch& batch = batchFor(drawing);
    for (size_t i = drawing == Drawing::Lines ? 1 : 0; i < corners_.size(); ++i) {
      if (drawing == Drawing::Lines) batch.elements.push_back(batch.corners.add(corners_[i - 1]));
      batch.elements.push_back(batch.corners.add(corners_[i]));
    }
  }

  // Empty when no corner has the attribute; zero for the corners that lack it.
  template <class Value>
  std::vector<Value> gather(const std::vector<Value>& pool, const std::vector<Corner>& corners, int part) {
    std::vector<Value> values;
    for (size_t i = 0; i < corners.size(); ++i) {
      const uint32_t index = corners[i][part];
      if (index == 0 || pool.empty()) continue;
      if (index > pool.size()) {
        warn(document_, {"FACE_ATTRIBUTES_MISSING"});
        continue;
      }
      values.resize(corners.size(), Value::Zero());
      values[i] = pool[index - 1];
    }
    return values;
  }

  Surface toSurface(Batch batch, Drawing drawing) {
    // Sorted, so that vertices keep the file's order.
    const std::vector<Corner>& seen = batch.corners.keys();
    std::vector<uint32_t> order(seen.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](uint32_t a, uint32_t b) { return seen[a] < seen[b]; });
    std::vector<uint32_t> rank(seen.size());
    std::vector<Corner> corners;
    for (const uint32_t index : order) {
      rank[index] = corners.size();
      corners.push_back(seen[index]);
    }
    for (uint32_t& element : batch.elements) element = rank[element];

    Surface surface;
    surface.drawing = drawing;
    surface.positions = gather(positions_, corners, 0);
    surface.colours = gather(colours_, corners, 0);
    surface.uvs = gather(uvs_, corners, 1);
    surface.normals = gather(normals_, corners, 2);
    if (drawing == Drawing::Triangles) {
      setFaces(surface, batch.elements, batch.sizes);
    } else {
      surface.indices = std::move(batch.elements);
    }
    return surface;
  }

  Lines lines_;
  MaterialLibrary materials_;
  Document document_;
  std::vector<Vec3> positions_;
  std::vector<Eigen::Vector4f> colours_;
  std::vector<Eigen::Vector2f> uvs_;
  std::vector<Vec3> normals_;
  std::deque<Object> objects_;
  std::map<std::pair<std::string, std::string>, size_t> objectIndices_;

  std::string fileName_;
  std::string owner_;  // of the current group
  std::string objectName_;
  std::string material_;
  bool awaitsFaces_ = false;
  Batch* faces_ = nullptr;             // where the next face goes, once known
  std::vector<uint32_t> lastNumbers_;  // by position: the number of its latest corner, as likely the next's
  std::vector<Corner> corners_;
  size_t batches_ = 0;
  size_t triangles_ = 0;
  size_t strayCorners_ = 0;  // of lines and points
  uint32_t highest_ = 0;     // checked at the end, because a face may precede its vertices
  size_t highestLine_ = 0;
};

}  // namespace

Document readObj(std::string_view file, const std::string& name, SideFiles& files) {
  return ObjReader(file, name, files).read();
}

}  // namespace marrow

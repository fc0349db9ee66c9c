#pragma once

#include <optional>

#include "bindings/body.h"
#include "bindings/values.h"
#include "geometry/error.h"

// The core as web/ sees it: one opened model, and the stages that run on it.
namespace marrow::js {

class Subject {
 public:
  void open(Document document);

  [[nodiscard]] const Asset& asset() const { return asset_; }
  // Throws NO_SKELETON when the file has none.
  const OwnSkin& own();

  // The mesh as a viewer shows it.
  Body& shown() {
    if (!shown_) shown_.emplace(asset_.mesh, scan_);
    return *shown_;
  }
  // `positions` in a request selects the mesh as `finish` moved it. See also isInOwnBindPose.
  Body& bodyOf(const val& request);
  [[nodiscard]] Weights weightsOf(const val& request) const;

 private:
  Body& movedTo(std::vector<Vec3> positions);
  void checkUnchanged(size_t vertexCount) const;

  Asset asset_;
  std::optional<OwnSkin> own_;
  Mesh movedMesh_;
  std::shared_ptr<const Scan> scan_;
  std::optional<Body> shown_;
  std::optional<Body> bound_;  // in its own skeleton's bind pose
  std::optional<Body> moved_;
};

// Whether a request is for the file's own skeleton.
inline bool isOwn(const val& request) {
  return request["own"].isTrue();
}

// Whether it is for the mesh in that skeleton's bind pose, as it also is once that skeleton has been edited.
inline bool isInOwnBindPose(const val& request) {
  return isOwn(request) || request["wasOwn"].isTrue();
}

using Stage = val (*)(Subject& subject, const val& request);

// Call inside EMSCRIPTEN_BINDINGS.
void addStage(const char* name, Stage stage);

// Any of the formats that web/files hands over.
Document readDocument(const val& readable);

}  // namespace marrow::js

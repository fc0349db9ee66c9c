#pragma once

#include "recognition/declared_parts.h"

namespace marrow {

// The character in a mesh, labelled, and apart from any floor or plinth that it stands on.
struct Figure {
  Eigen::Matrix3f view;                    // the frame that it was labelled from: see `viewFor`
  std::shared_ptr<Recogniser> recogniser;  // of its solid
  LabelTable labels;                       // of that solid's cloud
  std::vector<bool> isBase;                // by vertex of the mesh; empty without a base
  Mesh withoutBase;                        // has every vertex of the mesh; empty without a base

  [[nodiscard]] const Solid& solid() const { return recogniser->solid(); }
  [[nodiscard]] LabelField field() const { return {recogniser->cloud(), labels}; }
};

// The model's own axes where a body frame is near them, so that a slight change in it changes no label.
Eigen::Matrix3f viewFor(const Eigen::Matrix3f& bodyFrame);

// `whole` is of all of `mesh`. What is left of a body on a base is voxelised and labelled again, since a wide
// floor takes most of the voxels and of the cloud.
Task<Figure> findFigure(const Mesh& mesh, std::shared_ptr<Recogniser> whole, Eigen::Matrix3f view,
                        bool mayHaveBase, Inference& inference, std::vector<DeclaredPart> parts = {});

}  // namespace marrow

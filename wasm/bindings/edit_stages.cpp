// The stages that correct a rig by hand.
#include <emscripten/bind.h>

#include <limits>

#include "bindings/pose_values.h"
#include "bindings/subject.h"
#include "pose/reflection.h"
#include "rig/joint_edits.h"
#include "skin/paint/touches.h"

namespace marrow::js {
namespace {

std::string textOf(const val& text) {
  return text.isUndefined() ? "" : text.as<std::string>();
}

// The names are in the order of the enumeration.
template <class Kind>
Kind toKind(const val& item, std::initializer_list<std::string_view> names) {
  return static_cast<Kind>(std::ranges::find(names, textOf(item["kind"])) - names.begin());
}

JointEdit toEdit(const val& edit) {
  return {toKind<JointEdit::Kind>(edit, {"move", "add", "delete", "rename", "reparent"}),
          textOf(edit["joint"]),
          textOf(edit["parent"]),
          textOf(edit["child"]),
          textOf(edit["name"]),
          toOptionalPoint(edit["position"]).value_or(Vec3::Zero()),
          edit["mirror"].isTrue(),
          edit["centre"].isTrue(),
          edit["centre"].isArray() ? toOptionalPoint(edit["centre"]) : std::nullopt,
          edit["children"].isTrue(),
          edit["tip"].isTrue()};
}

Touch toTouch(const val& item, const Skeleton& skeleton) {
  Touch touch;
  touch.kind = toKind<Touch::Kind>(item, {"pin", "paint", "smooth"});
  if (touch.kind != Touch::Kind::Smooth) {
    touch.joint = jointNamed(skeleton, textOf(item["joint"]));
    if (!skeleton[touch.joint].deforms)
      throw Error("INVALID_ARGUMENT",
                  skeleton[touch.joint].name + " holds no weight. Choose a joint that deforms.");
  }
  const bool isPin = touch.kind == Touch::Kind::Pin;
  for (const val& point : isPin ? std::vector{item["point"]} : itemsOf(item["points"]))
    touch.stroke.points.push_back(toPoint(point));
  touch.stroke.radius =
      item["radius"].isUndefined() ? std::numeric_limits<float>::infinity() : item["radius"].as<float>();
  touch.stroke.goesThrough = item["through"].isTrue();
  if (!isPin) touch.strength = item["strength"].as<float>();
  return touch;
}

val editSkeleton(Subject& subject, const val& request) {
  std::vector<JointEdit> edits;
  for (const val& edit : itemsOf(request["edits"])) edits.push_back(toEdit(edit));
  const EditedSkeleton edited = editJoints(toSkeleton(request["joints"]), toBodyFrame(request["stance"]),
                                           subject.bodyOf(request).solid(), edits);
  val result = val::object();
  result.set("joints", fromSkeleton(edited.skeleton));
  result.set("sources", val::array(edited.sources));
  return result;
}

// The joint and the points of a touch's counterpart on the other side.
val mirrorTouch(Subject& subject, const val& request) {
  const Poser& poser = poserOf(request);
  const Reflection reflection(poser, subject.bodyOf(request).solid());
  const Touch touch = toTouch(request["touch"], poser.skeleton());
  const val points = val::array();
  for (const Vec3& point : touch.stroke.points)
    points.call<void>("push", fromVector(reflection.imageOf(point)));
  val result = val::object();
  result.set("joint", poser.skeleton()[poser.parts().twins[touch.joint]].name);
  result.set("points", points);
  return result;
}

val touchWeights(Subject& subject, const val& request) {
  const Skeleton skeleton = toSkeleton(request["joints"]);
  const PaintSurface& paintSurface = subject.bodyOf(request).paintSurface();
  Weights weights = subject.weightsOf(request);
  for (const val& touch : itemsOf(request["touches"]))
    applyTouch(paintSurface, skeleton, toTouch(touch, skeleton), weights);
  return fromWeights(weights);
}

val correctives(Subject& subject, const val& request) {
  if (subject.shown().scan() != nullptr) return val::undefined();
  const Poser& poser = poserOf(request);
  return fromCorrectives(makeCorrectives(poser.skeleton(), poser.parts(), subject.bodyOf(request).mesh(),
                                         subject.weightsOf(request)),
                         poser.skeleton());
}

}  // namespace

EMSCRIPTEN_BINDINGS(editing) {
  addStage("editJoints", editSkeleton);
  addStage("mirrorTouch", mirrorTouch);
  addStage("touchWeights", touchWeights);
  addStage("correctives", correctives);
}

}  // namespace marrow::js

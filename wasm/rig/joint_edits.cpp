#include "rig/joint_edits.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "anatomy/joint_names.h"
#include "anatomy/roles.h"
#include "geometry/error.h"
#include "geometry/shortest_arc.h"
#include "pose/reflection.h"
#include "pose/twist.h"
#include "pose/unique_names.h"
#include "rig/added_limbs.h"
#include "skeleton/bone_axes.h"
#include "skeleton/centring.h"

namespace marrow {
namespace {

using Kind = JointEdit::Kind;

constexpr float kMinAim = 0.9f;  // the cosine within which a joint's axis counts as pointing at a child

Error refused(const std::string& reason) {
  return {"INVALID_ARGUMENT", reason};
}

Vec3 boneTo(const Skeleton& skeleton, int from, int to) {
  return skeleton[to].position - skeleton[from].position;
}

// Applies one edit. Joints keep their indices until `finish`, so a parent may come after its child meanwhile.
class Editor {
 public:
  Editor(const Skeleton& skeleton, const Eigen::Matrix3f& bodyFrame, const Solid& solid)
      : poser_(skeleton, bodyFrame),
        before_(poser_.skeleton()),
        solid_(solid),
        reflection_(poser_, solid),
        twists_(findTwists(skeleton)),
        after_(skeleton),
        isDeleted_(skeleton.size()) {
    for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) aims_.push_back(findAim(joint));
  }

  void apply(const JointEdit& edit) {
    if (edit.kind == Kind::Add) {
      add(edit);
      return;
    }
    const int joint = jointNamed(before_, edit.joint);
    const int twin = edit.mirrors ? twinOf(joint) : joint;
    if (edit.kind == Kind::Move) {
      move(joint, twin, edit);
    } else if (edit.kind == Kind::Rename) {
      if (edit.name != edit.joint) after_[joint].name = unusedName(edit.name);
    } else if (edit.kind == Kind::Delete) {
      for (const int each : {joint, twin}) remove(each, edit.takesChildren);
    } else {
      const int parent = jointNamed(before_, edit.parent);
      reparent(joint, parent);
      if (twin != joint) reparent(twin, twinOf(parent));
    }
  }

  EditedSkeleton finish() && {
    const auto isRotatedAlike = [&](const Joint& joint) {
      return joint.rotation.isApprox(before_[0].rotation);
    };
    // Some skeletons, such as a VRM's, have no bone axes to keep.
    if (before_.size() < 3 || !std::ranges::all_of(before_, isRotatedAlike)) {
      for (int joint = 0; std::cmp_less(joint, before_.size()); ++joint) aim(joint);
    }
    EditedSkeleton edited;
    std::vector<int> newIndices(after_.size(), -1);
    for (int joint = 0; std::cmp_less(joint, after_.size()); ++joint) {
      std::vector<int> waiting;
      for (int above = joint; above >= 0 && newIndices[above] < 0 && !isDeleted_[above];
           above = after_[above].parent)
        waiting.insert(waiting.begin(), above);
      for (const int next : waiting) {
        newIndices[next] = static_cast<int>(edited.skeleton.size());
        Joint& placed = edited.skeleton.emplace_back(after_[next]);
        if (placed.parent >= 0) placed.parent = newIndices[placed.parent];
        edited.sources.push_back(std::cmp_less(next, before_.size()) ? next : -1);
      }
    }
    if (std::ranges::none_of(edited.skeleton, &Joint::deforms))
      throw refused("A skeleton needs at least one joint that deforms.");
    if (std::ranges::count(edited.skeleton, -1, &Joint::parent) >
        std::ranges::count(before_, -1, &Joint::parent))
      throw refused(
          "The root holds the skeleton together. Reparent its other children under one of them first.");
    return edited;
  }

 private:
  [[nodiscard]] int twinOf(int joint) const { return poser_.parts().twins[joint]; }
  [[nodiscard]] bool isTwist(int joint) const {
    return std::ranges::count(twists_, joint, &Twist::joint) > 0;
  }

  [[nodiscard]] std::vector<int> childrenOf(const Skeleton& skeleton, int parent) const {
    std::vector<int> children;
    for (int joint = 0; std::cmp_less(joint, skeleton.size()); ++joint) {
      if (skeleton[joint].parent == parent && !isTwist(joint) && !isDeleted_[joint])
        children.push_back(joint);
    }
    return children;
  }

  // The child that a joint points at, with its +Y or, as in Unreal and 3ds Max, its X. -1 for none.
  [[nodiscard]] int findAim(int joint) const {
    int best = -1;
    float most = kMinAim;
    for (const int child : childrenOf(before_, joint)) {
      const Vec3 local =
          before_[joint].rotation.conjugate() * boneTo(before_, joint, child).stableNormalized();
      if (const float aim = std::max(local.y(), std::abs(local.x()) - 0.05f); aim > most) {
        best = child;
        most = aim;
      }
    }
    return best;
  }

  void aim(int joint) {
    const std::vector<int> children = childrenOf(after_, joint);
    const int old = aims_[joint];
    const bool wasLast = std::ranges::count(before_, joint, &Joint::parent) == 0;
    if (children.empty() || (old < 0 && !wasLast)) return;
    const Vec3 from = old < 0 ? before_[joint].rotation * Vec3::UnitY() : boneTo(before_, joint, old);
    const auto nearness = [&](int child) {
      return child == old ? 2 : boneTo(after_, joint, child).stableNormalized().dot(from.stableNormalized());
    };
    const int next = std::ranges::max(children, {}, nearness);
    const Vec3 to = boneTo(after_, joint, next);
    if (to == from || (children.size() > 1 && nearness(next) < 0.5f)) return;
    const Eigen::Quaternionf rotation = shortestArc(from, to);
    after_[joint].rotation = (rotation * before_[joint].rotation).normalized();
    for (int rider = joint + 1; std::cmp_less(rider, before_.size()); ++rider) {
      if (after_[rider].parent != joint) continue;
      if (isTwist(rider) && after_[rider].position == before_[rider].position)
        after_[rider].position =
            after_[joint].position + rotation * boneTo(before_, joint, rider) * to.norm() / from.norm();
      if (isTwist(rider) || !before_[rider].deforms)
        after_[rider].rotation = (rotation * before_[rider].rotation).normalized();
    }
  }

  // Along the limb, between the joints on either side. Either may be -1.
  [[nodiscard]] Vec3 centred(const Vec3& point, int previous, int next) const {
    const auto positionOf = [&](int joint) { return joint < 0 ? point : before_[joint].position; };
    return centreInSection(solid_, point, positionOf(next) - positionOf(previous));
  }

  [[nodiscard]] Vec3 placeFor(const JointEdit& edit, int previous, int next) const {
    if (edit.view) return centreOnRay(solid_, edit.position, *edit.view);
    return edit.centres ? centred(edit.position, previous, next) : edit.position;
  }

  void moveTo(int joint, const Vec3& position, bool takesChildren) {
    for (int below = joint + 1; takesChildren && std::cmp_less(below, before_.size()); ++below) {
      if (carries(before_, joint, below)) after_[below].position += position - before_[joint].position;
    }
    after_[joint].position = position;
  }

  void move(int joint, int twin, const JointEdit& edit) {
    // A limb's first joint lies across the line to its parent, which is in the trunk.
    const int parent = before_[joint].parent;
    const bool goesOn = parent >= 0 && (aims_[parent] == joint || aims_[joint] < 0);
    Vec3 position = placeFor(edit, goesOn ? parent : -1, aims_[joint]);
    // A joint that was just added may be the start of a limb.
    const bool isFree = before_[joint].deforms && childrenOf(before_, joint).empty();
    if (edit.mirrors && twin == joint && !isFree &&
        reflection_.sideOf(before_[joint].position) == Side::Centre)
      position = reflection_.onPlane(position);
    moveTo(joint, position, edit.takesChildren);
    if (twin != joint) moveTo(twin, reflection_.imageOf(position, joint), edit.takesChildren);
  }

  [[nodiscard]] bool isTaken(const std::string& name) const {
    return std::ranges::count(after_, name, &Joint::name) > 0;
  }

  [[nodiscard]] std::string unusedName(std::string name) const {
    if (isTaken(name)) throw refused("There is already a joint named " + name + ". Choose another name.");
    return name;
  }

  [[nodiscard]] std::string nameFor(const JointEdit& edit, Side side) const {
    std::string suffix;
    if (side != Side::Centre && sideInName(edit.name) == Side::Centre)
      suffix = side == Side::Left ? "_L" : "_R";
    if (!edit.name.empty()) return edit.name + suffix;
    for (int number = 1;; ++number) {
      std::string name = "joint_" + std::to_string(number) + suffix;
      if (!isTaken(name) && !isTaken(mirroredName(name))) return name;
    }
  }

  void addOne(const std::string& name, int parent, int child, const Vec3& position, bool isTip) {
    const Vec3 along =
        child < 0 ? Vec3(position - before_[parent].position) : before_[child].position - position;
    // Within a bone, the new joint is rolled as that bone is.
    const Eigen::Quaternionf rotation =
        child >= 0 && child == aims_[parent]
            ? shortestArc(boneTo(before_, parent, child), along) * before_[parent].rotation
            : forwardRotation(along.stableNormalized(), poser_.bodyFrame().col(1), poser_.bodyFrame().col(2));
    if (before_[parent].parent >= 0) after_[parent].deforms = true;
    if (child >= 0) after_[child].parent = static_cast<int>(after_.size());
    after_.push_back({unusedName(name), parent, position, rotation, !isTip || child >= 0});
    isDeleted_.push_back(false);
  }

  void add(const JointEdit& edit) {
    const int parent = jointNamed(before_, edit.parent);
    const int child = edit.child.empty() ? -1 : jointNamed(before_, edit.child);
    if (child >= 0 && before_[child].parent != parent)
      throw refused(edit.child + " is not a child of " + edit.parent + ", so no joint fits between them.");
    const Vec3 position = placeFor(edit, parent, child);
    const bool isOnTrunk = twinOf(parent) == parent;
    Side side = isOnTrunk ? Side::Centre : sideInName(edit.parent);
    if (side == Side::Centre) side = reflection_.sideOf(position);
    const int childTwin = child < 0 ? -1 : twinOf(child);
    const bool hasTwin = edit.mirrors && side != Side::Centre &&
                         (child < 0 || (childTwin != child && before_[childTwin].parent == twinOf(parent)));
    const std::string name = nameFor(edit, hasTwin ? side : Side::Centre);
    addOne(name, parent, child, position, edit.isTip);
    if (hasTwin)
      addOne(mirroredName(name), twinOf(parent), childTwin, reflection_.imageOf(position, parent),
             edit.isTip);
  }

  void remove(int joint, bool takesChildren) {
    for (int below = joint; std::cmp_less(below, before_.size()); ++below) {
      const bool isChild = after_[below].parent == joint;
      if (below == joint || (isChild && isTwist(below)) || (takesChildren && carries(before_, joint, below)))
        isDeleted_[below] = true;
      if (isChild) after_[below].parent = after_[joint].parent;
    }
  }

  void reparent(int joint, int parent) {
    for (int above = parent; above >= 0; above = after_[above].parent) {
      if (above == joint)
        throw refused(after_[joint].name + " cannot hang from " + after_[parent].name +
                      ", which it carries.");
    }
    after_[joint].parent = parent;
    if (before_[parent].parent >= 0) after_[parent].deforms = true;
  }

  Poser poser_;
  const Skeleton& before_;
  const Solid& solid_;
  Reflection reflection_;
  std::vector<Twist> twists_;
  Skeleton after_;
  std::vector<bool> isDeleted_;
  std::vector<int> aims_;
};

}  // namespace

int jointNamed(const Skeleton& skeleton, const std::string& name) {
  const std::vector<std::string> names = trackNames(skeleton);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw refused("The rig has no joint named " + name + ".");
  return static_cast<int>(found - names.begin());
}

EditedSkeleton editJoints(Skeleton skeleton, const Eigen::Matrix3f& bodyFrame, const Solid& solid,
                          std::span<const JointEdit> edits) {
  EditedSkeleton edited{std::move(skeleton), {}};
  edited.sources.resize(edited.skeleton.size());
  std::iota(edited.sources.begin(), edited.sources.end(), 0);
  for (const JointEdit& edit : edits) {
    EditedSkeleton next;
    if (edit.kind == Kind::Limb) {
      next = editJoints(edited.skeleton, bodyFrame, solid, planLimb(edited.skeleton, bodyFrame, solid, edit));
    } else {
      Editor editor(edited.skeleton, bodyFrame, solid);
      editor.apply(edit);
      next = std::move(editor).finish();
    }
    for (int& source : next.sources) source = source < 0 ? -1 : edited.sources[source];
    edited = std::move(next);
  }
  return edited;
}

}  // namespace marrow

#include "tokens/tidy.h"

namespace marrow {
namespace {

constexpr float kLongestTwig = 0.2f;
constexpr size_t kMaxTwigs = 2;

// It shares its parent's skin token.
void insertJoint(Draft& draft, int index, const Joint& joint, Organ organ) {
  for (Joint& other : draft.skeleton) other.parent += other.parent >= index ? 1 : 0;
  for (int& twin : draft.twins) twin += twin >= index ? 1 : 0;
  draft.skeleton.insert(draft.skeleton.begin() + index, joint);
  draft.organs.insert(draft.organs.begin() + index, organ);
  draft.twins.insert(draft.twins.begin() + index, -1);
  draft.written.insert(draft.written.begin() + index, int{draft.written[joint.parent]});
}

// With all that hangs from them, and their twins.
void removeJoints(Draft& draft, std::vector<bool> isGone) {
  Draft kept;
  std::vector<int> slots;
  for (int index = 0; index < std::ssize(isGone); ++index) {
    const int twin = draft.twins[index];
    Joint joint = draft.skeleton[index];
    isGone[index] = isGone[index] || (twin >= 0 && isGone[twin]) || (index > 0 && isGone[joint.parent]);
    slots.push_back(static_cast<int>(kept.skeleton.size()));
    if (isGone[index]) continue;
    if (index > 0) joint.parent = slots[joint.parent];
    kept.skeleton.push_back(joint);
    kept.organs.push_back(draft.organs[index]);
    kept.twins.push_back(twin);
    kept.written.push_back(draft.written[index]);
  }
  for (int& twin : kept.twins) twin = twin < 0 ? -1 : slots[twin];
  draft = std::move(kept);
}

}  // namespace

bool isInside(const Solid& solid, const Frame& frame, const Vec3& position) {
  return solid.depthAt(frame.leave(position)) > 0;
}

void thinHead(Draft& draft) {
  const Skeleton& skeleton = draft.skeleton;
  std::vector<std::pair<float, int>> twigs;
  for (int first = 1; first < std::ssize(skeleton); ++first) {
    const int parent = skeleton[first].parent;
    const int twin = draft.twins[first];
    const bool isRightTwin = twin >= 0 && twin < first;
    if (parent == first - 1 || isRightTwin || draft.organs[parent] != Organ::kHead ||
        draft.organs[first] == Organ::kJaw)
      continue;
    float length = 0;
    int last = first;
    for (; skeleton[last].deforms; ++last)
      length += (skeleton[last + 1].position - skeleton[last].position).norm();
    if (length > kLongestTwig) continue;
    twigs.emplace_back(-length, first);
    for (int joint = first; joint <= last; ++joint) {
      if (draft.organs[joint] != Organ::kWing) continue;
      draft.organs[joint] = Organ::kEar;
      if (draft.twins[joint] >= 0) draft.organs[draft.twins[joint]] = Organ::kEar;
    }
  }
  std::ranges::sort(twigs);
  std::vector<bool> isGone(skeleton.size());
  for (size_t twig = kMaxTwigs; twig < twigs.size(); ++twig) isGone[twigs[twig].second] = true;
  removeJoints(draft, std::move(isGone));
}

void divideTrunk(const Solid& solid, const Frame& frame, float longest, Draft& draft) {
  for (int index = 1; index < std::ssize(draft.skeleton); ++index) {
    const Joint end = draft.skeleton[index];
    const Vec3 middle = (end.position + draft.skeleton[end.parent].position) / 2;
    const Organ organ = draft.organs[end.parent];
    const bool isBackbone = organ < Organ::kHead || organ == Organ::kTail;
    if (!isBackbone || !isTrunk(draft.organs[index]) || 2 * (middle - end.position).norm() < longest ||
        !isInside(solid, frame, middle))
      continue;
    insertJoint(draft, index, {.name = "", .parent = end.parent, .position = middle},
                draft.organs[index] == Organ::kTail ? Organ::kTail : organ);
    draft.skeleton[index + 1].parent = index;
    ++index;
  }
}

void closeHead(const Solid& solid, const Frame& frame, Draft& draft) {
  const auto head = static_cast<int>(std::ranges::find(draft.organs, Organ::kHead) - draft.organs.begin());
  if (head + 1 >= std::ssize(draft.organs) || !draft.skeleton[head].deforms ||
      draft.organs[head + 1] == Organ::kHead)
    return;
  const Vec3 face = solid.exitPoint(frame.leave(draft.skeleton[head].position), frame.axes.col(2));
  const Joint tip{.name = "", .parent = head, .position = frame.enter(face), .deforms = false};
  insertJoint(draft, head + 1, tip, Organ::kHead);
}

}  // namespace marrow

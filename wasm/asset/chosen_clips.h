#pragma once

#include "asset/clips.h"
#include "rig/correctives.h"

namespace marrow {

// The asset's clips that move its skeleton, without tracks for correctives.
std::vector<Clip> readSkeletonClips(const Asset& asset, const OwnSkin& own);

// One for each animation: whether it moves a joint.
std::vector<bool> findSkeletonClips(const Asset& asset, const OwnSkin& own);

// Numbers each clip whose name the document or an earlier clip has, so that none displaces another. A
// built-in motion takes the name of its own earlier copy, and any clip that of one made for another character
// alone.
void nameNewClips(const Asset& asset, const OwnSkin& own, std::span<Clip> clips);

// The asset with these clips, each in place of any of its name. What that one does to other characters stays.
Document withClips(const Asset& asset, const OwnSkin& own, std::vector<Clip> clips);

// Gives a clip a track for each corrective, in place of any that it had.
void keyCorrectives(Clip& clip, const Skeleton& skeleton, std::span<const Corrective> correctives);

// Makes a written file hold exactly some clips. One that the source has already stays as the source stored
// it, because a glTF animation can hold more than a Clip. On a new skeleton it keeps its channels for other
// nodes and for materials.
class ClipChoice {
 public:
  // `own` is null for a source without a skeleton. The asset must outlive the choice.
  ClipChoice(const Asset& asset, const OwnSkin* own, bool keepsSkeleton, std::vector<Clip> clips);

  // One for each of the source's animations.
  [[nodiscard]] const std::vector<bool>& dropped() const { return dropped_; }

  // For a rigged document, written without the dropped animations.
  void write(Document& document, const Skeleton& skeleton, std::span<const Corrective> correctives) &&;

 private:
  std::vector<bool> dropped_;
  std::vector<Clip> added_;
  std::vector<std::string>
      rewritten_;  // the names of the source's clips whose joints' channels are among those
  std::vector<std::pair<size_t, Clip>> kept_;  // by index among the animations that remain, at its times
};

}  // namespace marrow

#include "formats/bvh/bvh.h"

#include <cmath>
#include <numbers>

#include "gltf/clip_limits.h"

namespace marrow {
namespace {

// Far beyond any unit in use, and far below where the squares of floats overflow.
constexpr float kLargestNumber = 1e9f;

struct Channel {
  enum class Kind : uint8_t { kPosition, kRotation, kScale };

  int joint = 0;
  int axis = 0;
  Kind kind = Kind::kRotation;
};

class BvhReader {
 public:
  explicit BvhReader(std::string_view text) : lines_(text) {}

  Recording read(const std::string& name) && {
    expect("hierarchy");
    readHierarchy();
    if (channels_.empty()) throw damaged("none of its joints has a channel");
    expect("frames");
    const float count = number();
    if (count < 0 || count != std::floor(count)) throw lines_.fault("has no whole number of frames");
    if (count == 0) throw Error("NO_CLIP", "It has a skeleton and no frames. Export it with its motion.");
    kFrameLimit.check(static_cast<uint64_t>(count));
    kKeyLimit.check(static_cast<uint64_t>(count) * skeleton_.size());
    expect("frame");
    expect("time");
    const float step = number();
    if (step < 1e-4f || step > 60)
      throw lines_.fault("has a frame time that is not from 0.0001 to 60 seconds");

    Take take{name, {}, {}};
    // Some exporters count one frame too few, so every line is read.
    while (const auto line = lines_.next()) {
      if (trim(*line).empty()) continue;
      kFrameLimit.check(take.frames.size() + 1);
      kKeyLimit.check((take.frames.size() + 1) * skeleton_.size());
      take.times.push_back(step * take.frames.size());
      take.frames.push_back(readFrame(*line));
    }
    if (take.frames.size() < count) {
      throw damaged("it ends after " + std::to_string(take.frames.size()) + " of its " +
                    std::to_string(static_cast<int>(count)) + " frames");
    }
    Recording recording{std::move(skeleton_), {}};
    recording.takes.push_back(std::move(take));
    return recording;
  }

 private:
  // Moves to the next word, on whichever line.
  void skipSpace() {
    while ((line_ = trim(line_)).empty() || line_[0] == ':' || line_[0] == '#') {
      if (line_.starts_with(':')) {
        line_.remove_prefix(1);
        continue;
      }
      const auto next = lines_.next();
      if (!next) throw damaged("it ends before its motion begins");
      line_ = *next;
    }
  }

  // In lower case. A brace or a colon needs no space around it.
  std::string word() {
    skipSpace();
    const std::string_view taken = line_.substr(0, std::max<size_t>(1, line_.find_first_of(" \t{}:")));
    const size_t length = taken[0] == '{' || taken[0] == '}' ? 1 : taken.size();
    line_.remove_prefix(length);
    return lowercase(taken.substr(0, length));
  }

  [[nodiscard]] Error misplaced(const std::string& found, const std::string& wanted) const {
    return lines_.fault("has " + excerpt(found) + " where " + wanted + " belongs");
  }

  void expect(const std::string& keyword) {
    if (const std::string found = word(); found != keyword) throw misplaced(found, excerpt(keyword));
  }

  float takeBounded(std::string_view& words) const {
    const float value = lines_.takeCoordinate(words);
    if (std::abs(value) > kLargestNumber) throw lines_.fault("has a number too large for a motion");
    return value;
  }

  float number() {
    const std::string text = word();
    std::string_view words = text;
    return takeBounded(words);
  }

  void readHierarchy() {
    int open = -1;
    for (std::string keyword = word(); open >= 0 || keyword != "motion"; keyword = word()) {
      if (keyword == (open < 0 ? "root" : "joint") || (open >= 0 && keyword == "end")) {
        open = openJoint(open, keyword == "end");
      } else if (open < 0) {
        throw misplaced(keyword, "ROOT or MOTION");
      } else if (keyword == "offset") {
        for (float& coordinate : offsets_[open]) coordinate = number();
      } else if (keyword == "channels") {
        readChannels(open);
      } else if (keyword == "}") {
        open = skeleton_[open].parent;
      } else {
        throw misplaced(keyword, "OFFSET, CHANNELS, JOINT, End Site or a closing brace");
      }
    }
    for (size_t index = 0; index < skeleton_.size(); ++index) {
      Joint& joint = skeleton_[index];
      joint.position = offsets_[index];
      if (joint.parent >= 0) joint.position += skeleton_[joint.parent].position;
    }
  }

  // A name may hold spaces, as `Bip01 L Thigh` does.
  int openJoint(int parent, bool isTip) {
    const std::string_view name = line_.substr(0, line_.find('{'));
    line_.remove_prefix(name.size());
    skeleton_.push_back({.name = isTip ? skeleton_[parent].name + "_End" : std::string(trim(name)),
                         .parent = parent,
                         .deforms = !isTip});
    offsets_.emplace_back(Vec3::Zero());
    kJointLimit.check(skeleton_.size());
    expect("{");
    return static_cast<int>(skeleton_.size()) - 1;
  }

  void readChannels(int joint) {
    const float count = number();
    if (count < 0 || count > 9 || count != std::floor(count)) throw lines_.fault("must have 0 to 9 channels");
    for (int index = 0; index < static_cast<int>(count); ++index) {
      const std::string name = word();
      const std::string kind = name.substr(1);
      if (name[0] < 'x' || name[0] > 'z' || (kind != "position" && kind != "rotation" && kind != "scale"))
        throw misplaced(name, "a channel such as Xrotation");
      Channel& channel = channels_.emplace_back(Channel{joint, name[0] - 'x'});
      if (kind != "rotation")
        channel.kind = kind == "scale" ? Channel::Kind::kScale : Channel::Kind::kPosition;
    }
  }

  // The channels' order is that of the product of their rotations. A position replaces the offset.
  [[nodiscard]] Snapshot readFrame(std::string_view words) const {
    Snapshot frame{Rotations(skeleton_.size(), Eigen::Quaternionf::Identity()), offsets_};
    for (const auto& [joint, axis, kind] : channels_) {
      const float value = takeBounded(words);
      if (kind == Channel::Kind::kPosition) frame.positions[joint][axis] = value;
      if (kind != Channel::Kind::kRotation) continue;
      frame.rotations[joint] *=
          Eigen::Quaternionf(Eigen::AngleAxisf(value * std::numbers::pi_v<float> / 180, Vec3::Unit(axis)));
    }
    if (!trim(words).empty())
      throw lines_.fault("has more numbers than the " + std::to_string(channels_.size()) + " channels");
    for (size_t joint = 0; joint < skeleton_.size(); ++joint) {
      const int parent = skeleton_[joint].parent;
      if (parent < 0) continue;
      // Exporters whose positions add to the offset write zero for a bone that does not stretch.
      const Vec3 bone = frame.positions[joint].isZero(0) ? offsets_[joint] : frame.positions[joint];
      frame.positions[joint] = frame.positions[parent] + frame.rotations[parent] * bone;
      frame.rotations[joint] = frame.rotations[parent] * frame.rotations[joint];
    }
    return frame;
  }

  Lines lines_;
  std::string_view line_;  // what is left of the current one
  Skeleton skeleton_;
  std::vector<Vec3> offsets_;
  std::vector<Channel> channels_;
};

}  // namespace

Recording readBvh(std::string_view text, const std::string& name) {
  return BvhReader(text).read(name);
}

}  // namespace marrow

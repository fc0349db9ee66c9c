#include <algorithm>
#include <cmath>
#include <set>

#include "formats/fbx/source.h"
#include "gltf/animation.h"
#include "gltf/clip_limits.h"

namespace marrow::fbx {
namespace {

// What a take's curves cover.
struct Extent {
  double begin = HUGE_VAL;  // seconds
  double end = -HUGE_VAL;
  double rate = 0;  // keys a second, in the curve that has most
  std::set<uint32_t> elements;
};

Extent measure(const ufbx_anim_stack& stack) {
  Extent extent;
  size_t most = 0;
  for (const ufbx_anim_layer* layer : stack.layers) {
    for (const ufbx_anim_prop& property : layer->anim_props) {
      extent.elements.insert(property.element->element_id);
      for (const ufbx_anim_curve* curve : property.anim_value->curves) {
        if (curve == nullptr || curve->keyframes.count == 0) continue;
        extent.begin = std::min(extent.begin, curve->min_time);
        extent.end = std::max(extent.end, curve->max_time);
        if (curve->keyframes.count <= most || curve->max_time <= curve->min_time) continue;
        most = curve->keyframes.count;
        extent.rate = static_cast<double>(most - 1) / (curve->max_time - curve->min_time);
      }
    }
  }
  // A take may be a part of its curves.
  if (std::max(extent.begin, stack.time_begin) < std::min(extent.end, stack.time_end)) {
    extent.begin = std::max(extent.begin, stack.time_begin);
    extent.end = std::min(extent.end, stack.time_end);
  }
  return extent;
}

// Samples one take evenly, which honours pivots, rotation orders, layers and every kind of curve.
class TakeReader {
 public:
  // `values` counts those of all takes, whether they are keyed or only sampled.
  TakeReader(Document& document, const ufbx_anim& take, std::vector<double> times, uint64_t& values)
      : document_(document), take_(take), times_(std::move(times)), values_(values) {}

  void addNode(const ufbx_node& node, const NodeMapping& above, const NodeMapping& mapping) {
    count(kValuesPerKey);
    std::vector<float> translations;
    std::vector<float> rotations;
    std::vector<float> scales;
    const auto add = [](std::vector<float>& values, const auto& key) {
      values.insert(values.end(), key.begin(), key.end());
    };
    Eigen::Quaterniond last = Eigen::Quaterniond::Identity();
    for (const double time : times_) {
      const ufbx_transform parts = ufbx_evaluate_transform(&take_, &node, time);
      const Transform local =
          above.scaling * toTransform(ufbx_transform_to_matrix(&parts)) * mapping.unscaling;
      Eigen::Quaterniond rotation = rotationOf(local);
      if (rotation.dot(last) < 0) rotation.coeffs() *= -1;
      last = rotation;
      add(translations, Eigen::Vector3d(local.translation()));
      add(rotations, rotation.coeffs());
      add(scales, Eigen::Vector3d((rotation.toRotationMatrix().transpose() * local.linear()).diagonal()));
    }
    addChannel(mapping.node, "translation", translations, 3);
    addChannel(mapping.node, "rotation", rotations, 4);
    if (std::ranges::any_of(scales, [](float scale) { return std::abs(scale - 1) > 1e-4f; }))
      addChannel(mapping.node, "scale", scales, 3);
  }

  void addShapes(std::span<const ufbx_blend_channel* const> channels, int node) {
    count(channels.size());
    std::vector<float> weights;
    for (const double time : times_) {
      for (const ufbx_blend_channel* channel : channels)
        weights.push_back(static_cast<float>(ufbx_evaluate_blend_weight(&take_, channel, time)));
    }
    addChannel(node, "weights", weights, 1);
  }

  void finish(const std::string& name) && {
    if (animation_.is_null()) return;
    animation_["name"] = name;
    append(document_.json, "animations", std::move(animation_));
  }

 private:
  void count(uint64_t valuesPerFrame) {
    values_ += valuesPerFrame * times_.size();
    kKeyLimit.check(values_ / kValuesPerKey);
  }

  void addChannel(int node, const char* path, const std::vector<float>& values, int width) {
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
      throw damaged("a take has a key that is not a finite number");
    if (input_ < 0) {
      std::vector<float> times;
      times.reserve(times_.size());
      for (const double time : times_) times.push_back(static_cast<float>(time - times_[0]));
      input_ = addKeyTimes(document_, times);
    }
    addKeys(animation_, node, path, input_, addAccessor(document_, toBytes(values), gl::kFloat, width));
  }

  Document& document_;
  const ufbx_anim& take_;
  std::vector<double> times_;
  uint64_t& values_;
  Json animation_;
  int input_ = -1;
};

// Baked keys are met exactly, and sparse ones are filled in at the scene's rate.
std::vector<double> sampleTimes(const Extent& extent, double sceneRate) {
  constexpr double kMinBakedRate = 20;
  constexpr double kMaxRate = 240;
  const double filled = sceneRate >= kMinBakedRate ? sceneRate : 30;
  const double rate = std::min(extent.rate >= kMinBakedRate ? extent.rate : filled, kMaxRate);
  const double span = extent.end - extent.begin;
  const auto steps = static_cast<size_t>(std::min(std::round(span * rate), 1e9));
  kFrameLimit.check(steps + 1);
  std::vector<double> times{extent.begin};
  for (size_t step = 1; step <= steps; ++step) times.push_back(extent.begin + span * step / steps);
  return times;
}

}  // namespace

void readTakes(Document& document, const ufbx_scene& scene, std::span<const NodeMapping> mappings,
               const std::string& name) {
  kClipLimit.check(scene.anim_stacks.count);
  uint64_t keys = 0;
  uint64_t values = 0;
  for (const ufbx_anim_stack* stack : scene.anim_stacks) {
    const Extent extent = measure(*stack);
    if (!std::isfinite(extent.end - extent.begin)) continue;
    if (extent.end < extent.begin) throw damaged("a take's key times run backward");
    const std::vector<double> times = sampleTimes(extent, scene.settings.frames_per_second);
    kKeyLimit.check(keys += uint64_t{times.size()} * extent.elements.size());
    const auto isKeyed = [&](const auto* element) { return extent.elements.contains(element->element_id); };
    TakeReader take(document, *stack->anim, times, values);
    for (const ufbx_node* node : scene.nodes) {
      const NodeMapping& mapping = mappings[node->typed_id];
      if (mapping.node < 0) continue;
      // A scale helper, and what hangs from it, stand in for the scale of the node above.
      const bool isMoved = isKeyed(node) || node->parent->is_scale_helper || node->is_scale_helper;
      if (mapping.moves && isMoved) take.addNode(*node, mappings[node->parent->typed_id], mapping);
      if (mapping.meshNode < 0) continue;
      const std::vector<const ufbx_blend_channel*> channels = channelsOf(*node->mesh);
      if (std::ranges::any_of(channels, isKeyed)) take.addShapes(channels, mapping.meshNode);
    }
    // Mixamo gives every take this one name, so the file's name is used.
    const std::string own = textOf(stack->name);
    std::move(take).finish(own == "mixamo.com" || own.empty() ? name : own);
  }
}

}  // namespace marrow::fbx

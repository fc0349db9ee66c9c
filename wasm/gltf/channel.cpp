#include "gltf/channel.h"

#include <charconv>

namespace marrow {
namespace {

constexpr std::string_view kPrefix = "/nodes/";

// The node that a pointer such as `/nodes/3/weights` names, and the rest of it.
std::optional<std::pair<size_t, std::string>> splitPointer(const Json& target) {
  const Json& pointer = member(member(member(target, "extensions"), "KHR_animation_pointer"), "pointer");
  if (!pointer.is_string()) return std::nullopt;
  const auto& text = pointer.get_ref<const std::string&>();
  if (!text.starts_with(kPrefix)) return std::nullopt;
  size_t node = 0;
  const char* rest = std::from_chars(text.data() + kPrefix.size(), text.data() + text.size(), node).ptr;
  return std::pair(node, std::string(rest));
}

}  // namespace

std::optional<ChannelTarget> channelTarget(const Json& channel, size_t nodeCount) {
  const Json& target = member(channel, "target");
  const auto pointer = splitPointer(target);
  if (!pointer && !target.contains("node")) return std::nullopt;
  const std::string path = pointer ? pointer->second : "/" + target.at("path").get<std::string>();
  return ChannelTarget{indexBelow(pointer ? Json(pointer->first) : target.at("node"), nodeCount, "nodes"),
                       path == "/translation" || path == "/rotation" || path == "/scale",
                       path.starts_with("/weights")};
}

void retarget(Json& channel, size_t node) {
  Json& target = channel.at("target");
  if (const auto pointer = splitPointer(target)) {
    target["extensions"]["KHR_animation_pointer"]["pointer"] =
        std::string(kPrefix) + std::to_string(node) + pointer->second;
  } else {
    target["node"] = node;
  }
}

}  // namespace marrow

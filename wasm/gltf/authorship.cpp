#include "gltf/authorship.h"

#include <array>

#include "geometry/distinct.h"

namespace marrow {
namespace {

constexpr std::array kHandwork{" +rig", " +corrections", " +clips", " +additions"};
constexpr std::string_view kMaker = "Marrow";
constexpr std::string_view kFrom = " from ";

std::string checksumOf(const Json& json) {
  uint64_t hash = 0;
  const auto add = [&](const Json& value) {
    for (const char letter : value.dump(-1, ' ', false, Json::error_handler_t::replace))
      mixInto(hash, static_cast<uint8_t>(letter));
  };
  for (const char* list : {"nodes", "animations", "materials", "meshes"}) {
    for (const Json& item : items(json, list)) add(item);
  }
  for (const Json& accessor : items(json, "accessors")) add(member(accessor, "count"));
  return std::to_string(hash);
}

}  // namespace

std::string toText(const Authorship& authorship) {
  std::string text(kMaker);
  for (const Handwork kind : authorship.handwork) text += kHandwork.at(static_cast<size_t>(kind));
  if (!authorship.handwork.empty() && authorship.sourceTag) text.append(kFrom).append(*authorship.sourceTag);
  return text;
}

Authorship parseAuthorship(std::string_view text) {
  Authorship authorship{text.starts_with(kMaker), {}, {}};
  for (size_t kind = 0; authorship.isMarrows && kind < kHandwork.size(); ++kind) {
    if (text.find(kHandwork.at(kind)) != std::string_view::npos)
      authorship.handwork.push_back(static_cast<Handwork>(kind));
  }
  if (const size_t from = text.find(kFrom); authorship.isMarrows && from != std::string_view::npos)
    authorship.sourceTag = text.substr(from + kFrom.size());
  return authorship;
}

void stamp(Json& json, const Authorship& authorship) {
  Json& extras = json["asset"]["extras"];
  if (!extras.is_null() && !extras.is_object()) extras = {{"value", extras}};
  extras["marrow"] = {{"by", toText(authorship)}, {"checksum", checksumOf(json)}};
}

std::optional<Authorship> readStamp(const Json& json) {
  const Json& found = member(member(member(json, "asset"), "extras"), "marrow");
  if (!member(found, "by").is_string()) return std::nullopt;
  Authorship authorship = parseAuthorship(found["by"].get<std::string>());
  authorship.isMarrows = member(found, "checksum") == checksumOf(json);
  return authorship;
}

}  // namespace marrow

#include "gltf/json.h"

#include "gltf/limits.h"

namespace marrow {

const Json& member(const Json& owner, std::string_view key) {
  static const Json absent;
  const auto found = owner.find(key);
  return found == owner.end() ? absent : *found;
}

Json* findMember(Json& owner, std::string_view key) {
  const auto found = owner.find(key);
  return found == owner.end() ? nullptr : &*found;
}

std::span<Json> items(Json& owner, std::string_view key) {
  Json* list = findMember(owner, key);
  return list != nullptr && list->is_array() ? list->get_ref<Json::array_t&>() : std::span<Json>();
}

std::span<const Json> items(const Json& owner, std::string_view key) {
  const Json& list = member(owner, key);
  return list.is_array() ? list.get_ref<const Json::array_t&>() : std::span<const Json>();
}

size_t indexBelow(const Json& value, size_t count, std::string_view what) {
  const double index = value.is_number() ? value.get<double>() : -1;
  if (index < 0 || index >= count) {
    throw damaged("it refers to item " + value.dump().substr(0, 20) + " of its " + std::to_string(count) +
                  " " + std::string(what));
  }
  return static_cast<size_t>(index);
}

int append(Json& owner, const char* key, Json item) {
  Json& list = owner[key];
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

void setOrErase(Json& owner, const char* key, Json value) {
  if (value.empty()) {
    owner.erase(key);
  } else {
    owner[key] = std::move(value);
  }
}

void eraseExtension(Json& owner, std::string_view name) {
  Json* extensions = findMember(owner, "extensions");
  if (extensions != nullptr && extensions->erase(name) > 0 && extensions->empty()) owner.erase("extensions");
}

}  // namespace marrow

#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

namespace marrow {

using Json = nlohmann::json;

// Look-ups that take an absent member as empty and, unlike operator[], never create it.
const Json& member(const Json& owner, std::string_view key);
Json* findMember(Json& owner, std::string_view key);
std::span<Json> items(Json& owner, std::string_view key);
std::span<const Json> items(const Json& owner, std::string_view key);

// The index that a value holds. Throws INVALID_FILE unless it is below `count`.
size_t indexBelow(const Json& value, size_t count, std::string_view what);

// Adds to an array member and returns the new item's index.
int append(Json& owner, const char* key, Json item);

// Sets a member, or removes it when the value is empty: glTF allows no empty list.
void setOrErase(Json& owner, const char* key, Json value);

void eraseExtension(Json& owner, std::string_view name);

}  // namespace marrow

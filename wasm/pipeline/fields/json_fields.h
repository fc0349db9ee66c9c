#pragma once

#include <cmath>

#include "gltf/json.h"
#include "pipeline/fields/field_kinds.h"

// The types of fields.h as JSON, for saved work and for Python.
namespace marrow {

template <class T>
Json toJson(const T& value);
// Throws INVALID_ARGUMENT for JSON of another shape.
template <class T>
void fromJson(const Json& json, T& value);

struct JsonWriter {
  Json object = Json::object();

  template <class T>
  JsonWriter& field(const char* name, const T& value) {
    if (Json json = toJson(value); !json.is_null()) object[name] = std::move(json);
    return *this;
  }

  template <class T>
  JsonWriter& optional(const char* name, const T& value, const T& absent = {}) {
    return isAbsent(value, absent) ? *this : field(name, value);
  }

  void group(const char* name, auto describeGroup) {
    JsonWriter inner;
    describeGroup(inner);
    object[name] = std::move(inner.object);
  }
};

struct JsonReader {
  const Json& object;

  template <class T>
  JsonReader& field(const char* name, T& value) {
    requireWellFormed(object.is_object());
    if (const Json& json = member(object, name); !json.is_null()) fromJson(json, value);
    return *this;
  }

  template <class T>
  JsonReader& optional(const char* name, T& value, const T& /*absent*/ = {}) {
    return field(name, value);
  }
};

template <class T>
Json toJson(const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    const bool isWhole = value == std::trunc(value) && std::abs(value) < 1e15;
    return isWhole ? Json(static_cast<int64_t>(value)) : Json(double{value});
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return std::string(namesOf(value)[static_cast<size_t>(value)]);
  } else if constexpr (kIsInstance<T, std::optional>) {
    return value ? toJson(*value) : Json();
  } else if constexpr (std::is_same_v<T, Notice::Value>) {
    return std::visit([](const auto& held) { return toJson(held); }, value);
  } else if constexpr (Coefficients<T>) {
    return toJson(coefficientsOf(value));
  } else if constexpr (kIsInstance<T, std::map>) {
    Json object = Json::object();
    for (const auto& [name, item] : value) object[name] = toJson(item);
    return object;
  } else if constexpr (std::ranges::range<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(toJson(item));
    return list;
  } else {
    JsonWriter writer;
    describe(const_cast<T&>(value), writer);
    return std::move(writer.object);
  }
}

template <class T>
void fromJson(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    requireWellFormed(json.is_boolean());
    value = json.get<bool>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    using Limits = std::numeric_limits<std::conditional_t<std::is_integral_v<T>, T, float>>;
    requireWellFormed(json.is_number() && json.get<double>() >= static_cast<double>(Limits::lowest()) &&
                      json.get<double>() < static_cast<double>(Limits::max()));
    value = json.get<T>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    requireWellFormed(json.is_string());
    value = json.get<std::string>();
  } else if constexpr (std::is_enum_v<T>) {
    requireWellFormed(json.is_string());
    value = static_cast<T>(indexOfName(namesOf(value), json.get<std::string>()));
  } else if constexpr (kIsInstance<T, std::optional>) {
    fromJson(json, value.emplace());
  } else if constexpr (std::is_same_v<T, Notice::Value>) {
    if (json.is_string()) value = std::string();
    if (json.is_array()) value = std::vector<std::string>();
    std::visit([&](auto& held) { fromJson(json, held); }, value);
  } else if constexpr (Coefficients<T>) {
    const auto coefficients = coefficientsOf(value);
    requireWellFormed(json.is_array() && json.size() == coefficients.size());
    for (size_t at = 0; at < coefficients.size(); ++at) fromJson(json[at], coefficients[at]);
    if constexpr (std::is_same_v<T, Eigen::Quaternionf>) requireWellFormed(value.norm() > 0);
  } else if constexpr (kIsInstance<T, std::map>) {
    requireWellFormed(json.is_object());
    for (const auto& [name, item] : json.get_ref<const Json::object_t&>()) fromJson(item, value[name]);
  } else if constexpr (kIsInstance<T, std::vector>) {
    requireWellFormed(json.is_array());
    value.clear();
    for (const Json& item : json) fromJson(item, value.emplace_back());
  } else {
    JsonReader reader{json};
    describe(value, reader);
  }
}

}  // namespace marrow

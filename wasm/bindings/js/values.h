#pragma once

#include "bindings/js/arrays.h"

// Copies the types of pipeline/fields/fields.h to and from JavaScript's plain data.
namespace marrow::js {

template <class T>
val toJs(const T& value);
// Undefined leaves the value as it is.
template <class T>
void fromJs(const val& source, T& value);

struct Writer {
  val object = val::object();

  template <class T>
  Writer& field(const char* name, const T& value) {
    if (const val converted = toJs(value); !converted.isUndefined()) object.set(name, converted);
    return *this;
  }

  template <class T>
  Writer& optional(const char* name, const T& value, const T& absent = {}) {
    return isAbsent(value, absent) ? *this : field(name, value);
  }

  void group(const char* name, auto describeGroup) {
    Writer inner;
    describeGroup(inner);
    object.set(name, inner.object);
  }
};

struct Reader {
  val object;

  template <class T>
  Reader& field(const char* name, T& value) {
    if constexpr (kIsInstance<T, std::function>) {
      fromJs(object[name].call<val>("bind", object), value);
    } else {
      fromJs(object[name], value);
    }
    return *this;
  }

  template <class T>
  Reader& optional(const char* name, T& value, const T& /*absent*/ = {}) {
    return field(name, value);
  }

  void group(const char* name, auto describeGroup) {
    Reader inner{object[name]};
    describeGroup(inner);
  }
};

// The function must throw nothing.
template <class Result, class... Arguments>
void wrapFunction(const val& source, std::function<Result(Arguments...)>& function) {
  function = [source](const Arguments&... arguments) {
    const val returned = source(toJs(arguments)...);
    if constexpr (!std::is_void_v<Result>) {
      Result result;
      fromJs(returned, result);
      return result;
    }
  };
}

// A map goes by way of its entries, because a joint may be named `constructor` or `__proto__`.
template <class T>
val toJs(const T& value) {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
    return val(value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return val(static_cast<double>(value));
  } else if constexpr (std::is_enum_v<T>) {
    return val(std::string(namesOf(value)[static_cast<size_t>(value)]));
  } else if constexpr (kIsInstance<T, std::optional>) {
    return value ? toJs(*value) : val::undefined();
  } else if constexpr (kIsInstance<T, std::variant>) {
    return std::visit([](const auto& held) { return toJs(held); }, value);
  } else if constexpr (Coefficients<T>) {
    return val::global("Array").call<val>("from", viewOf(coefficientsOf(value)));
  } else if constexpr (std::is_same_v<T, std::span<const uint8_t>>) {
    return viewOf(value);
  } else if constexpr (TypedArray<T>) {
    return viewOf(std::span(value)).template call<val>("slice");
  } else if constexpr (kIsInstance<T, std::vector>) {
    val list = val::array();
    for (const auto& item : value) list.call<void>("push", toJs(item));
    return list;
  } else if constexpr (kIsInstance<T, std::map>) {
    const val entries = val::array();
    for (const auto& [name, item] : value)
      entries.call<void>("push", val::global("Array").call<val>("of", val(name), toJs(item)));
    return val::global("Object").call<val>("fromEntries", entries);
  } else {
    Writer writer;
    describe(const_cast<T&>(value), writer);
    return writer.object;
  }
}

template <class T>
void fromJs(const val& source, T& value) {
  if (source.isUndefined()) return;
  requireWellFormed(!source.isNull());
  if constexpr (std::is_same_v<T, bool>) {
    value = source.as<bool>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    requireWellFormed(source.isNumber());
    value = static_cast<T>(source.as<double>());
  } else if constexpr (std::is_same_v<T, std::string>) {
    requireWellFormed(source.isString());
    value = source.as<std::string>();
  } else if constexpr (std::is_enum_v<T>) {
    std::string name;
    fromJs(source, name);
    value = static_cast<T>(indexOfName(namesOf(value), name));
  } else if constexpr (kIsInstance<T, std::optional>) {
    fromJs(source, value.emplace());
  } else if constexpr (kIsInstance<T, std::function>) {
    wrapFunction(source, value);
  } else if constexpr (std::is_same_v<T, Pixels::Channels>) {
    if (source["BYTES_PER_ELEMENT"].as<int>() == 2) value = std::vector<uint16_t>();
    std::visit([&](auto& channels) { readArray(source, channels); }, value);
  } else if constexpr (std::is_same_v<T, Notice::Value>) {
    if (source.isString()) value = std::string();
    if (source.isArray()) value = std::vector<std::string>();
    std::visit([&](auto& held) { fromJs(source, held); }, value);
  } else if constexpr (Coefficients<T>) {
    const auto coefficients = coefficientsOf(std::as_const(value));
    requireWellFormed(source["length"].as<size_t>() == coefficients.size());
    viewOf(coefficients).template call<void>("set", source);
  } else if constexpr (TypedArray<T>) {
    readArray(source, value);
  } else if constexpr (kIsInstance<T, std::vector>) {
    requireWellFormed(source.isArray());
    value.resize(source["length"].as<size_t>());
    for (size_t at = 0; at < value.size(); ++at) fromJs(source[at], value[at]);
  } else if constexpr (kIsInstance<T, std::map>) {
    const val entries = val::global("Object").call<val>("entries", source);
    for (size_t at = 0, count = entries["length"].as<size_t>(); at < count; ++at)
      fromJs(entries[at][1], value[entries[at][0].as<std::string>()]);
  } else {
    Reader reader{source};
    describe(value, reader);
  }
}

}  // namespace marrow::js

#pragma once

#include <algorithm>
#include <type_traits>

#include "geometry/error.h"
#include "pipeline/fields/fields.h"

// The kinds of value that a field may hold, for the code that converts them.
namespace marrow {

template <class T, template <class...> class Template>
inline constexpr bool kIsInstance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIsInstance<Template<Arguments...>, Template> = true;

// One of Eigen's vectors, matrices or quaternions. It crosses as a list of its coefficients, by columns.
template <class T>
concept Coefficients = requires { typename T::Scalar; };

template <Coefficients T>
auto coefficientsOf(T& value) {
  using Scalar = std::conditional_t<std::is_const_v<T>, const typename T::Scalar, typename T::Scalar>;
  return std::span(reinterpret_cast<Scalar*>(&value), sizeof(T) / sizeof(Scalar));
}

// Whether `type.optional` leaves a member out.
template <class T>
bool isAbsent(const T& value, const T& absent) {
  if constexpr (requires { value.empty(); }) {
    return value.empty();
  } else {
    return value == absent;
  }
}

// The library checks its callers' arguments, but for the parts of a rig that they should only pass back.
inline void requireWellFormed(bool holds) {
  if (!holds)
    throw Error("INVALID_ARGUMENT", "The rig is incomplete. Pass one that Marrow made for this model.");
}

inline int indexOfName(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  requireWellFormed(found != names.end());
  return static_cast<int>(found - names.begin());
}

}  // namespace marrow

// What scripts/precompile.sh precompiles. Nothing calls these functions: compiling them instantiates the
// library templates that most of the core uses, once rather than in each file.
#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

// clang-tidy walks every instantiation for each file, and so is slower with them.
#ifndef HEADERS_ONLY
namespace precompiled {

using Eigen::Vector3f;
using Eigen::Vector3i;

inline float vectors(Vector3f a, const Vector3f& b, float s) {
  for (const Vector3f& c : std::initializer_list<Vector3f>{a + b,
                                                           a - b,
                                                           -a,
                                                           s * a,
                                                           a * s,
                                                           a / s,
                                                           a + s * b,
                                                           a + b * s,
                                                           a - s * b,
                                                           (a + b) / s,
                                                           s * (a + b),
                                                           a + s * (b - a),
                                                           (a - b).normalized(),
                                                           a.normalized(),
                                                           a.stableNormalized(),
                                                           a.unitOrthogonal(),
                                                           a.cross(b),
                                                           s * (a - b).cross(a - b),
                                                           Vector3f::Zero(),
                                                           Vector3f::UnitY(),
                                                           Vector3f::Constant(s)})
    a += c;
  a *= s;
  a /= s;
  a += s * b;
  a -= b;
  Eigen::AlignedBox3f box;
  box.extend(a);
  return a.norm() + a.dot(b) + (a - b).norm() + (a - b).squaredNorm() + (a - b).dot(b) +
         box.sizes().maxCoeff() + Vector3f(box.center()).x() + (a.isZero(0) ? 1.f : 0.f);
}

inline Vector3f rotations(const Eigen::Matrix3f& axes, Eigen::Quaternionf q, Vector3f a, const Vector3f& b,
                          float s) {
  Eigen::Matrix3f m = Eigen::Matrix3f::Identity();
  m = Eigen::Matrix3f(m * m);
  q = (q * q.conjugate() * Eigen::Quaternionf(m)).normalized().slerp(s, Eigen::Quaternionf::Identity());
  q = Eigen::Quaternionf(Eigen::AngleAxisf(s, a));
  m = q.toRotationMatrix();
  for (const Vector3f& c : std::initializer_list<Vector3f>{m * a, m.col(0), axes.transpose() * (a - b) / s,
                                                           a + m * b * s, q * a, q * (a - b)})
    a += c;
  return a;
}

inline Vector3f cells(const Vector3f& a, const Vector3i& at) {
  Vector3i ceiling(a.array().ceil().cast<int>() + 2);
  const Vector3i odd(2 * ceiling.array() + 1);
  const Vector3i nearest(a.array().rint().cast<int>());
  const bool isInside = (a.array().abs() < at.cast<float>().array() - at.cast<float>().norm()).all();
  if (isInside || odd.isZero() || nearest.prod() > 0) return Vector3i(Vector3i::Zero()).cast<float>();
  return (at - ceiling).cast<float>();
}

template <class Item>
void useVector(const Item& item) {
  std::vector<Item> items(1, item);
  std::vector<Item> copy = items;
  copy.push_back(item);
  copy.push_back(Item(item));
  copy.resize(1);
  copy.insert(copy.end(), items.begin(), items.end());
  items = copy;
  for (Item& each : items) each = item;
  for (const Item& each : std::as_const(items)) copy[0] = each;
  copy = std::move(items);
}

inline bool containers() {
  useVector(0);
  useVector(0u);
  useVector(0.f);
  useVector(uint8_t{});
  useVector(std::string());
  useVector(Vector3f());
  useVector(Eigen::Quaternionf());
  useVector(std::array<uint32_t, 3>());
  std::map<std::string, std::variant<double, std::string, std::vector<std::string>>> values = {{"", 0.}};
  const auto copy = values;
  return (values <=> copy) == 0;
}

inline int json(nlohmann::json value) {
  value["list"] = nlohmann::json::array();
  value["list"].push_back({{"number", 0}, {"text", std::string()}});
  value[0] = nlohmann::json::object();
  return value.contains("list") && value == "" ? value.at("list").get<int>() : value.value("number", 0);
}

}  // namespace precompiled
#endif

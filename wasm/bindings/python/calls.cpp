#include "bindings/python/calls.h"

#include <numeric>

namespace marrow::python {

struct Reply {
  Tensors tensors;
  std::string error;
};

std::vector<Vec3> toPoints(const Tensor& tensor) {
  std::vector<Vec3> points;
  for (size_t first = 0; first + 2 < tensor.values.size(); first += 3)
    points.emplace_back(&tensor.values[first]);
  return points;
}

Mesh toMesh(const Tensors& request) {
  Mesh mesh{toPoints(request.at("positions")), {}};
  for (const Vec3& corners : toPoints(request.at("triangles"))) {
    const Eigen::Vector3<uint32_t> whole = corners.cast<uint32_t>();
    mesh.triangles.push_back({whole[0], whole[1], whole[2]});
  }
  return mesh;
}

std::vector<std::string> toNames(const Tensor& bytes) {
  std::vector<std::string> names(1);
  for (const float byte : bytes.values) {
    if (byte == 0)
      names.emplace_back();
    else
      names.back() += static_cast<char>(static_cast<int>(byte));
  }
  names.pop_back();
  return names;
}

Skeleton toSkeleton(const Tensors& request) {
  const std::vector<Vec3> positions = toPoints(request.at("joints"));
  Skeleton skeleton;
  for (const std::string& name : toNames(request.at("names"))) {
    const size_t joint = skeleton.size();
    skeleton.push_back({.name = name,
                        .parent = static_cast<int>(request.at("parents").values.at(joint)),
                        .position = positions.at(joint),
                        .deforms = request.at("deforms").values.at(joint) != 0});
  }
  return skeleton;
}

Tensors fromWeights(const Weights& weights) {
  const std::vector<int> shape{static_cast<int>(weights.amounts.size()) / weights.influences,
                               weights.influences};
  return {{"weight_joints", {shape, {weights.joints.begin(), weights.joints.end()}}},
          {"weight_amounts", {shape, weights.amounts}}};
}

// NOLINTBEGIN(readability-identifier-naming): C symbols.
extern "C" {

Reply* marrow_new() {
  return new Reply;
}

// No exception may reach Python.
Reply* marrow_call(const char* name, const Tensors* request) {
  try {
    for (const Calls& calls :
         {anatomyCalls(), bodyCalls(), cloudCalls(), pipelineCalls(), skinCalls(), tokenCalls()}) {
      if (const auto found = calls.find(name); found != calls.end())
        return new Reply{found->second(*request), ""};
    }
    return new Reply{{}, std::string("The core has no function ") + name + "."};
  } catch (const std::exception& error) {
    return new Reply{{}, error.what()};
  }
}

void marrow_free(Reply* reply) {
  delete reply;
}

Tensors* marrow_tensors(Reply* reply) {
  return &reply->tensors;
}

const char* marrow_error(const Reply* reply) {
  return reply->error.c_str();
}

void marrow_put(Tensors* tensors, const char* name, int rank, const int* shape, const float* values) {
  const int count = std::accumulate(shape, shape + rank, 1, std::multiplies());
  (*tensors)[name] = {{shape, shape + rank}, {values, values + count}};
}

void marrow_each(const Tensors* tensors, void (*visit)(const char*, int, const int*, const float*)) {
  for (const auto& [name, tensor] : *tensors)
    visit(name.c_str(), static_cast<int>(tensor.shape.size()), tensor.shape.data(), tensor.values.data());
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace marrow::python

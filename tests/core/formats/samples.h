#pragma once

#include <algorithm>
#include <bit>
#include <map>
#include <string>

#include "gltf/side_files.h"

namespace marrow::samples {

// Libraries by name, and a picture for any name that ends in .png.
struct Files : SideFiles {
  std::map<std::string, std::string> libraries;

  std::optional<std::string> library(const std::string& name, bool /*required*/) override {
    return libraries.contains(name) ? std::optional(libraries[name]) : std::nullopt;
  }

  std::optional<Picture> picture(const std::string& name, const std::string& /*library*/) override {
    return name.ends_with(".png") ? std::optional(Picture{0, 8, "image/png"}) : std::nullopt;
  }

  std::optional<Picture> derive(MapRecipe /*recipe*/, const std::optional<Picture>& /*first*/,
                                const std::optional<Picture>& second) override {
    return second;
  }
};

template <class T>
std::string packed(std::initializer_list<T> values, bool bigEndian = false) {
  std::string bytes;
  for (const T value : values) {
    auto chars = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (bigEndian) std::ranges::reverse(chars);
    bytes.append(chars.begin(), chars.end());
  }
  return bytes;
}

// Each of these holds the unit square in the XY plane, facing +Z.

inline std::string obj() {
  return "mtllib a.mtl\no Square\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 1 1 0 1 0 0\nv 0 1 0 1 0 0\nvt 0 0.25\nvn "
         "0 0 2\n"
         "usemtl skin\nf 1/1/1 2/1/1 3/1/1 -1/-1/-1\nl 1 3\n";
}

inline std::string mtl() {
  return "newmtl skin\nKd 1 0 0\nd 0.5\nmap_Kd -s 2 2 1 -clamp on my skin.png\nbump -bm 0.5 bumps.png\n";
}

inline std::string asciiStl() {
  return "solid one\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 "
         "0\nendloop\nendfacet\nendsolid\n"
         "SOLID two\nFACET NORMAL 0 0 1 OUTER LOOP VERTEX 0 0 0 VERTEX 1 1 0 VERTEX 0 1 0 ENDLOOP "
         "ENDFACET\nENDSOLID\n";
}

inline std::string binaryStl() {
  return "solid" + std::string(75, ' ') + packed({2}) + packed<float>({0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0}) +
         packed<uint16_t>({0}) + packed<float>({0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0}) + packed<uint16_t>({0});
}

inline std::string plyHeader(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\ncomment TextureFile my skin.png\nelement camera 1\nproperty list uchar short view\n"
         "element vertex 4\nproperty double x\nproperty double y\nproperty double z\n"
         "property uchar red\nproperty uchar green\nproperty uchar blue\n"
         "element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float "
         "texcoord\nend_header\n";
}

inline std::string asciiPly() {
  return plyHeader("ascii") +
         "1 -7\n0 0 0 255 0 0\n1 0 0 255 0 0\n1 1 0 255 0 0\n0 1 0 255 0 0\n4 0 1 2 3 8 0 .25 1 0 1 1 0 1\n";
}

inline std::string binaryPly(bool big) {
  std::string file =
      plyHeader(big ? "binary_big_endian" : "binary_little_endian") + '\1' + packed<int16_t>({-7}, big);
  for (const auto& [x, y] : {std::pair(0.0, 0.0), {1, 0}, {1, 1}, {0, 1}})
    file += packed({x, y, 0.0}, big) + packed<uint8_t>({255, 0, 0});
  return file + '\4' + packed({0, 1, 2, 3}, big) + '\10' + packed<float>({0, 0.25, 1, 0, 1, 1, 0, 1}, big);
}

}  // namespace marrow::samples

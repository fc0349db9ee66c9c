#include <doctest/doctest.h>

#include <cmath>

#include "formats/obj/obj.h"
#include "formats/ply/ply.h"
#include "formats/samples.h"
#include "formats/stl/stl.h"
#include "gltf/accessor.h"
#include "gltf/open.h"
#include "gltf/polygon.h"
#include "gltf/text.h"

namespace marrow {
namespace {

Asset openObj(const std::string& text) {
  samples::Files files;
  files.libraries["a.mtl"] = samples::mtl();
  return openAsset(readObj(text, "model", files));
}

Asset openPly(const std::string& file) {
  samples::Files files;
  return openAsset(readPly(file, "model", files));
}

// Of the triangles that face +Z. No other may have any.
float frontArea(const Asset& asset) {
  float total = 0;
  for (const auto& [a, b, c] : asset.mesh.triangles) {
    const auto& at = asset.mesh.positions;
    const float area = (at[b] - at[a]).cross(at[c] - at[a]).z() / 2;
    CHECK(area >= 0);
    total += area;
  }
  return total;
}

std::vector<float> firstValue(const Asset& asset, const char* attribute, int width) {
  return readFloats(asset.model, asset.model.meshes[0].primitives.back().attributes.at(attribute), width, 1);
}

void checkRedTexturedSquare(const Asset& asset) {
  CHECK(frontArea(asset) == 1);
  CHECK(firstValue(asset, "COLOR_0", 3) == std::vector<float>{1, 0, 0});
  CHECK(firstValue(asset, "TEXCOORD_0", 2) == std::vector<float>{0, 0.75});
  CHECK(asset.document.json["images"][0]["name"] == "my skin.png");
}

TEST_CASE("numbers are read as exporters write them") {
  CHECK(parseNumber("-1.5e+02") == -150);
  CHECK(parseNumber("+.5") == 0.5);
  CHECK(parseNumber("1,25") == 1.25);
  CHECK(std::isnan(*parseNumber("-1.#IND00")));
  CHECK(parseNumber("0.1234567890123456789012345") == 0.1234567890123456789012345);
  for (const char* word : {"", ".", "1e", "1.2.3", "1,234.5", "0x10"}) CHECK_FALSE(parseNumber(word));
}

TEST_CASE("an OBJ keeps its name, colours, UVs, normals, lines and material") {
  const Asset asset = openObj(samples::obj());
  checkRedTexturedSquare(asset);
  CHECK(firstValue(asset, "NORMAL", 3) == std::vector<float>{0, 0, 1});
  CHECK(asset.model.nodes[0].name == "Square");
  CHECK(asset.model.meshes[0].primitives[0].mode == TINYGLTF_MODE_LINE);
  const Json& material = asset.document.json["materials"][0];
  CHECK(material["alphaMode"] == "BLEND");
  CHECK(material["normalTexture"]["scale"] == 0.5);
}

TEST_CASE("OBJ text may have a BOM, any line ending, continuations and decimal commas") {
  const Asset asset =
      openObj("\xEF\xBB\xBFg Zo\xC3\xAB\rv 0 0 0\r\nv\t0,5  0 0 # corner\nv 0 4e0 0\nf 1 2 \\\r\n 3");
  CHECK(frontArea(asset) == 1);
  CHECK(asset.model.nodes[0].name == "Zo\xC3\xAB");
}

TEST_CASE("a long name is cut between two characters") {
  CHECK(truncated("Zo\xC3\xAB", 3) == "Zo");
  CHECK(truncated("Zo\xC3\xAB", 4) == "Zo\xC3\xAB");
}

TEST_CASE("a concave polygon is covered exactly, from whichever corner it starts") {
  const std::string comb = "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf";
  for (int start = 0; start < 8; ++start) {
    std::string file = comb;
    for (int corner = 0; corner < 8; ++corner) file += " " + std::to_string((start + corner) % 8 + 1);
    CHECK(frontArea(openObj(file)) == 5);
  }
}

TEST_CASE("neighbouring polygons come back whole from their triangles, a concave quad among them") {
  const Asset asset = openObj(
      "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nv -2 2 0\nv -3 1 0\nv -2 0 0\nv 0 -4 0\nv 4 -4 0\nv 1 -3 0\n"
      "f 1 2 3 4\nf 1 4 5 6 7\nf 8 9 10 1\nf 9 10 1 8\n");
  CHECK(frontArea(asset) == 4 + 5 + 4 + 4);
  CHECK(toPolygons(asset.mesh.triangles, true).sizes == std::vector<uint32_t>{4, 5, 4, 4});
}

TEST_CASE("an OBJ's fault is named by its line") {
  CHECK_THROWS_WITH(openObj("v 0 0 0\nv 1 nan 0\n"), doctest::Contains("line 2"));
  CHECK_THROWS_WITH(openObj("v 0 0 0\nf 1 1 1\nf 1 1 9\n"), doctest::Contains("line 3"));
  CHECK_THROWS_WITH(openObj("v 0 0 0\nf 1 1 -2\n"), doctest::Contains("line 2"));
}

TEST_CASE("each solid of an ASCII STL is a node") {
  const Asset asset = openAsset(readStl(samples::asciiStl(), "model"));
  CHECK(frontArea(asset) == 1);
  CHECK(asset.model.nodes.at(1).name == "two");
}

TEST_CASE("a binary STL that says solid is read, and welded") {
  const Asset asset = openAsset(readStl(samples::binaryStl(), "model"));
  CHECK(frontArea(asset) == 1);
  CHECK(asset.mesh.positions.size() == 4);
}

TEST_CASE("STL colours follow the header's convention, and unset words are not black") {
  const auto colourOf = [](const std::string& header, const std::string& word) {
    std::string file = samples::binaryStl();
    file.replace(0, header.size(), header);
    for (size_t at = 84 + 48; at < file.size(); at += 50) file.replace(at, 2, word);
    return firstValue(openAsset(readStl(file, "model")), "COLOR_0", 3);
  };
  const std::string green("COLOR=\0\xFF\0\xFF", 10);
  CHECK(colourOf(green, {"\x1F\0", 2}) == std::vector<float>{1, 0, 0});
  CHECK(colourOf(green, {"\0\x80", 2}) == std::vector<float>{0, 1, 0});
  CHECK(colourOf(green, {"\0\0", 2}) == std::vector<float>{0, 1, 0});
  CHECK(colourOf("", "\x1F\x80") == std::vector<float>{0, 0, 1});
}

TEST_CASE("a PLY face's colour shows on white vertices") {
  const std::string rgb = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
  const Asset asset = openPly(
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" +
      rgb + "element face 1\nproperty list uchar int vertex_indices\n" + rgb +
      "end_header\n0 0 0 255 255 255\n1 0 0 255 255 255\n0 1 0 255 255 255\n3 0 1 2 0 0 255\n");
  CHECK(firstValue(asset, "COLOR_0", 3) == std::vector<float>{0, 0, 1});
}

TEST_CASE("PLY reads alike in its three encodings") {
  for (const std::string& file : {samples::asciiPly(), samples::binaryPly(false), samples::binaryPly(true)}) {
    checkRedTexturedSquare(openPly(file));
  }
}

TEST_CASE("PLY triangle strips keep one winding") {
  CHECK(frontArea(openPly(
            "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
            "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
            "0 0 0\n1 0 0\n0 1 0\n1 1 0\n5 0 1 2 3 -1\n")) == 1);
}

}  // namespace
}  // namespace marrow

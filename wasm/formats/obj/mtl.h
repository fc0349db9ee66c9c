#pragma once

#include <map>
#include <string>
#include <string_view>

#include "gltf/document.h"

namespace marrow {

// The materials of an OBJ file's MTL libraries.
class MaterialLibrary {
 public:
  explicit MaterialLibrary(SideFiles& files) : files_(&files) {}

  // Loads the files of one `mtllib` statement.
  void load(const std::string& names);
  // Returns the material's index in the document, adding it and its textures on first use. No name gives a
  // plain one.
  int use(Document& document, const std::string& name);

  struct Definition {
    std::string materialFile;
    std::map<std::string, std::string> statements;  // by lower-case keyword
  };

 private:
  bool loadFile(const std::string& name, bool required);

  SideFiles* files_;
  std::map<std::string, bool> loaded_;
  std::map<std::string, Definition> definitions_;
  std::map<std::string, int> used_;
};

}  // namespace marrow

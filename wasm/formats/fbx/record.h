#pragma once

#include <list>
#include <map>
#include <string_view>

#include "gltf/glb.h"

// Binary FBX 7.4: a tree of named records, each with a row of typed values.
namespace marrow::fbx {

using Id = int64_t;

class Record {
 public:
  explicit Record(std::string_view name) : name_(name) {}

  // Returns the new child, which stays where it is as others are added.
  template <class... Values>
  Record& add(std::string_view name, const Values&... values) {
    Record& child = children_.emplace_back(name);
    (child.put(values), ...);
    return child;
  }

  // A row of a `Properties70` record. One that can be animated has no label.
  template <class... Values>
  void set(std::string_view name, const char* type, const char* label, const Values&... values) {
    add("P", name, type, label, *label == '\0' ? "A" : "", values...);
  }

  // The file whose top-level records are this one's children.
  [[nodiscard]] Glb pack() &&;

 private:
  class Packer;

  void put(bool value);
  void put(int32_t value);
  void put(int64_t value);
  void put(double value);
  void put(std::string_view text);
  void put(const char* text) { put(std::string_view(text)); }
  void put(const Bytes& raw);
  void put(const Picture& picture);  // as the last value
  void put(const std::vector<int32_t>& values) {
    putArray('i', values.size(), std::as_bytes(std::span(values)));
  }
  void put(const std::vector<int64_t>& values) {
    putArray('l', values.size(), std::as_bytes(std::span(values)));
  }
  void put(const std::vector<float>& values) {
    putArray('f', values.size(), std::as_bytes(std::span(values)));
  }
  void put(const std::vector<double>& values) {
    putArray('d', values.size(), std::as_bytes(std::span(values)));
  }
  void putArray(char type, size_t count, std::span<const std::byte> bytes);
  void start(char type);

  std::string name_;
  uint32_t count_ = 0;
  Bytes values_;
  std::optional<Picture> picture_;
  std::list<Record> children_;
};

// A file's objects and the links between them.
class Scene {
 public:
  struct Object {
    Id id;
    Record& record;
  };

  struct Settings {
    bool isZUp = false;
    double centimetres = 100;  // in one unit
    int timeMode = 0;
  };

  explicit Scene(const std::string& creator);

  // `kind` names the record, `family` goes with the name, and `subtype` may be empty.
  Object create(const char* kind, const char* family, const std::string& name, const char* subtype);
  // A parent of zero is the scene itself.
  void connect(Id child, Id parent);
  void connect(Id child, Id parent, const char* property);
  void addTake(const std::string& name, int64_t ticks);

  [[nodiscard]] Glb pack(const Settings& settings) &&;

 private:
  Record file_{""};
  Record* settings_;
  Record* definitions_;
  Record* objects_;
  Record* connections_;
  Record* takes_;
  std::map<std::string, int> counts_;
  int64_t longestTake_ = 0;
  Id lastId_ = 1'000'000;
};

}  // namespace marrow::fbx

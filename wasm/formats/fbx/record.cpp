#include "formats/fbx/record.h"

#include <algorithm>

#include "gltf/limits.h"

namespace marrow::fbx {
namespace {

using namespace std::string_view_literals;

constexpr uint32_t kVersion = 7400;
constexpr size_t kTerminatorSize = 13;
constexpr size_t kMinPiece = 1 << 16;  // bytes: smaller values are copied into their neighbours' piece
constexpr Limit kSizeLimit{INT32_MAX, "the 2 GiB that an FBX file can hold",
                           "Shrink its textures or decimate it."};

constexpr std::string_view kMagic = "Kaydara FBX Binary  \0\x1a\0"sv;
constexpr std::string_view kClosingMagic =
    "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b"sv;
// Autodesk's reader derives the two IDs from the time, by a rule that it does not publish. These three agree.
constexpr const char* kTime = "1970-01-01 10:00:00:000";
constexpr std::string_view kFileId = "\x28\xb3\x2a\xeb\xb6\x24\xcc\xc2\xbf\xc8\xb0\x2a\xa9\x2b\xfc\xf1"sv;
constexpr std::string_view kFooterId = "\xfa\xbc\xab\x09\xd0\xc8\xd4\x66\xb1\x76\xfb\x83\x1c\xf7\x26\x7e"sv;

template <class Number>
void appendNumber(Bytes& bytes, Number number) {
  const auto* first = reinterpret_cast<const uint8_t*>(&number);
  bytes.insert(bytes.end(), first, first + sizeof number);
}

void appendText(Bytes& bytes, std::string_view text) {
  bytes.insert(bytes.end(), text.begin(), text.end());
}

// The first two control characters separate a name from its family.
std::string printable(std::string name) {
  std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, '_');
  return name;
}

void addHeader(Record& file, const std::string& creator) {
  Record& header = file.add("FBXHeaderExtension");
  header.add("FBXHeaderVersion", 1003);
  header.add("FBXVersion", static_cast<int32_t>(kVersion));
  header.add("EncryptionType", 0);
  Record& stamp = header.add("CreationTimeStamp");
  for (const auto& [field, value] : {std::pair("Version", 1000),
                                     {"Year", 1970},
                                     {"Month", 1},
                                     {"Day", 1},
                                     {"Hour", 10},
                                     {"Minute", 0},
                                     {"Second", 0},
                                     {"Millisecond", 0}})
    stamp.add(field, value);
  header.add("Creator", creator);
  file.add("FileId", Bytes(kFileId.begin(), kFileId.end()));
  file.add("CreationTime", kTime);
  file.add("Creator", creator);
}

}  // namespace

class Record::Packer {
 public:
  Glb run(Record& file) && {
    appendText(pending_, kMagic);
    appendNumber(pending_, kVersion);
    for (Record& child : file.children_) write(child);
    pending_.resize(pending_.size() + kTerminatorSize);
    appendText(pending_, kFooterId);
    pending_.resize(pending_.size() + 4);
    pending_.resize(pending_.size() + 16 - at() % 16);
    appendNumber(pending_, kVersion);
    pending_.resize(pending_.size() + 120);
    appendText(pending_, kClosingMagic);
    flush();
    return std::move(file_);
  }

 private:
  [[nodiscard]] uint64_t at() const { return file_.size + pending_.size(); }

  static uint64_t valueSize(const Record& record) {
    return record.values_.size() + (record.picture_ ? record.picture_->size : 0);
  }

  static bool isTerminated(const Record& record) {
    return !record.children_.empty() || record.count_ == 0 || record.name_ == "AnimationLayer";
  }

  static uint64_t sizeOf(const Record& record) {
    uint64_t size =
        kTerminatorSize * (isTerminated(record) ? 2 : 1) + record.name_.size() + valueSize(record);
    for (const Record& child : record.children_) size += sizeOf(child);
    return size;
  }

  void flush() {
    const size_t size = pending_.size();
    file_.pieces.push_back({file_.size, std::make_shared<const Bytes>(std::exchange(pending_, {}))});
    file_.size += size;
  }

  void write(Record& record) {
    const uint64_t end = at() + sizeOf(record);
    kSizeLimit.check(end);
    for (const uint64_t word : {end, uint64_t{record.count_}, valueSize(record)})
      appendNumber(pending_, static_cast<uint32_t>(word));
    pending_.push_back(record.name_.size());
    appendText(pending_, record.name_);
    if (record.values_.size() < kMinPiece) {
      pending_.insert(pending_.end(), record.values_.begin(), record.values_.end());
    } else {
      flush();
      pending_ = std::move(record.values_);
      flush();
    }
    if (record.picture_) {
      flush();
      file_.pieces.push_back({file_.size, nullptr, record.picture_->id});
      file_.size += record.picture_->size;
    }
    for (Record& child : record.children_) write(child);
    if (isTerminated(record)) pending_.resize(pending_.size() + kTerminatorSize);
  }

  Glb file_;
  Bytes pending_;
};

Glb Record::pack() && {
  return Packer().run(*this);
}

void Record::start(char type) {
  ++count_;
  values_.push_back(type);
}

void Record::put(bool value) {
  start('C');
  values_.push_back(value ? 1 : 0);
}

void Record::put(int32_t value) {
  start('I');
  appendNumber(values_, value);
}

void Record::put(int64_t value) {
  start('L');
  appendNumber(values_, value);
}

void Record::put(double value) {
  start('D');
  appendNumber(values_, value);
}

void Record::put(std::string_view text) {
  start('S');
  appendNumber<uint32_t>(values_, text.size());
  appendText(values_, text);
}

void Record::put(const Bytes& raw) {
  start('R');
  appendNumber<uint32_t>(values_, raw.size());
  values_.insert(values_.end(), raw.begin(), raw.end());
}

void Record::put(const Picture& picture) {
  start('R');
  appendNumber<uint32_t>(values_, picture.size);
  picture_ = picture;
}

void Record::putArray(char type, size_t count, std::span<const std::byte> bytes) {
  constexpr size_t kUncompressed = 0;
  start(type);
  for (const size_t word : {count, kUncompressed, bytes.size()}) appendNumber<uint32_t>(values_, word);
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  values_.insert(values_.end(), first, first + bytes.size());
}

Scene::Scene(const std::string& creator) {
  addHeader(file_, creator);
  Record& settings = file_.add("GlobalSettings");
  settings.add("Version", 1000);
  settings_ = &settings.add("Properties70");
  Record& documents = file_.add("Documents");
  documents.add("Count", 1);
  documents.add("Document", ++lastId_, "Scene", "Scene").add("RootNode", Id{0});
  file_.add("References");
  definitions_ = &file_.add("Definitions");
  objects_ = &file_.add("Objects");
  connections_ = &file_.add("Connections");
  takes_ = &file_.add("Takes");
  takes_->add("Current", "");
}

Scene::Object Scene::create(const char* kind, const char* family, const std::string& name,
                            const char* subtype) {
  ++counts_[kind];
  const std::string label = printable(name).append("\0\1"sv).append(family);
  const Id id = ++lastId_;
  return {id, objects_->add(kind, id, label, subtype)};
}

void Scene::connect(Id child, Id parent) {
  connections_->add("C", "OO", child, parent);
}

void Scene::connect(Id child, Id parent, const char* property) {
  connections_->add("C", "OP", child, parent, property);
}

void Scene::addTake(const std::string& name, int64_t ticks) {
  Record& take = takes_->add("Take", printable(name));
  take.add("FileName", "");
  for (const char* span : {"LocalTime", "ReferenceTime"}) take.add(span, int64_t{0}, ticks);
  longestTake_ = std::max(longestTake_, ticks);
}

Glb Scene::pack(const Settings& settings) && {
  // With Z up, the front is -Y.
  const int up = settings.isZUp ? 2 : 1;
  for (const auto& [name, value] : {std::pair("UpAxis", up),
                                    {"UpAxisSign", 1},
                                    {"FrontAxis", 3 - up},
                                    {"FrontAxisSign", settings.isZUp ? -1 : 1},
                                    {"CoordAxis", 0},
                                    {"CoordAxisSign", 1},
                                    {"OriginalUpAxis", up},
                                    {"OriginalUpAxisSign", 1}})
    settings_->set(name, "int", "Integer", value);
  for (const char* name : {"UnitScaleFactor", "OriginalUnitScaleFactor"})
    settings_->set(name, "double", "Number", settings.centimetres);
  settings_->add("P", "TimeMode", "enum", "", "", settings.timeMode);
  settings_->set("TimeSpanStart", "KTime", "Time", int64_t{0});
  settings_->set("TimeSpanStop", "KTime", "Time", longestTake_);

  counts_["GlobalSettings"] = 1;
  int total = 0;
  for (const auto& [kind, count] : counts_) total += count;
  definitions_->add("Version", 100);
  definitions_->add("Count", total);
  for (const auto& [kind, count] : counts_) definitions_->add("ObjectType", kind).add("Count", count);
  return std::move(file_).pack();
}

}  // namespace marrow::fbx

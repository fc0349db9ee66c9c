#include <optional>

#include "bindings/python/calls.h"
#include "bindings/python/labelled_body.h"
#include "skeleton/animal.h"
#include "tokens/generate.h"
#include "tokens/transcribe.h"

namespace marrow::python {
namespace {

float number(const Tensors& request, const std::string& name) {
  return request.at(name).values.at(0);
}

Tensor fromNumber(float value) {
  return {{1}, {value}};
}

Tensor fromPoints(const std::vector<Vec3>& points) {
  Tensor tensor{{static_cast<int>(points.size()), 3}, {}};
  for (const Vec3& point : points) tensor.values.insert(tensor.values.end(), point.begin(), point.end());
  return tensor;
}

// The last body that was opened.
struct Opened {
  FittedSkeleton guess;
  Candidates candidates;
  std::optional<Sampler> sampler;
};

Opened& opened() {
  static Opened body;
  return body;
}

// Finds the candidates of the labelled mesh. `joints` come back in body space.
Tensors open(const Tensors& request) {
  Opened& body = opened();
  const LabelledBody& labelled = labelledBody();
  const Solid& solid = labelled.solid();
  body.sampler.reset();
  body.guess = fitSkeleton(solid, {false, Vec3::UnitY(), Vec3::UnitZ()});
  body.guess.anatomy = readAnatomy(labelled.seen);
  const Candidates& found = body.candidates =
      findCandidates(solid, body.guess, labelled.recogniser->cloud(), labelled.seen.labels);
  std::vector<Vec3> joints = toPoints(request.at("joints"));
  for (Vec3& joint : joints) joint = solid.proxy.frame.then(found.frame).enter(joint);
  Tensors reply = describeCandidates(found, 1, 0);
  reply["candidates"] = fromPoints(found.positions);
  reply["mirrored"] = fromNumber(found.mirrored ? 1 : 0);
  reply["guessed"] = fromNumber(static_cast<float>(found.guessedJoints));
  reply["joints"] = fromPoints(joints);
  return reply;
}

// A row for each run of the decoder: its inputs, the `allowed` logits, the token `chosen` in each slot or -1,
// and the `written` joint that it is about.
Tensors lessonOf(const Grammar& finished, float wanted) {
  const auto slots = static_cast<int>(Slot::kDone);
  const int width = vocabularyOf(Slot::kDone).first;
  Tensors targets{{"wishes", describeCandidates(finished.candidates(), wanted, 1).at("wishes")}};
  std::vector<float> allowed;
  std::vector<float> chosen;
  std::vector<float> written;
  Grammar grammar(finished.candidates());
  DecoderPrompt prompt(wanted);
  for (const int token : finished.tokens()) {
    const Slot slot = grammar.slot();
    if (grammar.startsStep()) {
      prompt.describe(grammar, targets);
      allowed.resize(allowed.size() + width);
      chosen.resize(chosen.size() + slots, -1);
      written.push_back(static_cast<float>(grammar.current() + (slot == Slot::kCandidate ? 1 : 0)));
    }
    const Vocabulary words = vocabularyOf(slot);
    for (int word = 0; word < words.size; ++word)
      allowed[allowed.size() - width + words.first + word] = grammar.allows(word) ? 1 : 0;
    chosen[chosen.size() - slots + static_cast<int>(slot)] = static_cast<float>(token);
    grammar.push(token);
  }
  const auto steps = static_cast<int>(written.size());
  targets["allowed"] = {{steps, width}, std::move(allowed)};
  targets["chosen"] = {{steps, slots}, std::move(chosen)};
  targets["written"] = {{steps}, std::move(written)};
  return targets;
}

// The targets that a known rig teaches, with the `sources` of its written joints. It needs no opened body.
Tensors makeTargets(const Tensors& request) {
  Candidates candidates;
  candidates.positions = toPoints(request.at("candidates"));
  candidates.paths =
      Eigen::MatrixXf::Map(request.at("paths").values.data(), kJointCandidates, kJointCandidates);
  candidates.mirrored = number(request, "mirrored") != 0;
  candidates.guessedJoints = static_cast<int>(number(request, "guessed"));
  KnownRig rig;
  for (const Vec3& position : toPoints(request.at("joints"))) {
    const auto own = [&](const std::string& name) {
      return static_cast<int>(request.at(name).values.at(rig.skeleton.size()));
    };
    rig.organs.push_back(static_cast<Organ>(own("organs")));
    rig.skin.push_back(static_cast<Token>(own("skin")));
    rig.skeleton.push_back(
        {.name = "", .parent = own("parents"), .position = position, .deforms = own("tips") == 0});
  }
  const Transcript transcript =
      transcribe(candidates, rig,
                 {static_cast<uint32_t>(number(request, "seed")), number(request, "order"),
                  number(request, "choice"), number(request, "jitter")});
  if (number(request, "tells_anatomy") != 0) candidates.anatomy = transcript.grammar.anatomy();
  Tensors targets = lessonOf(transcript.grammar, number(request, "wanted"));
  const std::vector<int>& sources = transcript.sources;
  targets["sources"] = {{static_cast<int>(sources.size())}, {sources.begin(), sources.end()}};
  return targets;
}

Sampler& sampler() {
  std::optional<Sampler>& started = opened().sampler;
  if (!started) throw std::logic_error("Call rig_start first.");
  return *started;
}

// The encoder's inputs. Any of `count`, `temperature`, `advised` and `wanted` replaces the product's
// setting.
Tensors start(const Tensors& request) {
  Opened& body = opened();
  Sampling sampling = samplingFor(body.candidates, static_cast<uint32_t>(number(request, "seed")), 0.0f);
  if (request.contains("count")) sampling.count = static_cast<int>(number(request, "count"));
  if (request.contains("temperature")) sampling.temperature = number(request, "temperature");
  if (request.contains("advised")) sampling.isAdvised = number(request, "advised") != 0;
  if (request.contains("wanted")) sampling.wanted = number(request, "wanted");
  return body.sampler.emplace(body.candidates, sampling).request().inputs;
}

// The decoder's next inputs, or nothing at the end.
Tensors advance(const Tensors& request) {
  sampler().accept(request);
  return sampler().isDone() ? Tensors{} : sampler().request().inputs;
}

// The targets of the sampled sequence at `index`.
Tensors replay(const Tensors& request) {
  return lessonOf(sampler().sequences().at(static_cast<size_t>(number(request, "index"))),
                  sampler().wanted());
}

// For each sequence its eight `rewards`, their total, its disagreement and its score.
Tensors judge(const Tensors& /*request*/) {
  Tensor table{{0, 11}, {}};
  for (const ScoredSample& scored : scoreSamples(labelledBody().solid(), sampler())) {
    const Rewards& own = scored.rewards;
    table.values.insert(table.values.end(),
                        {own.coverage, own.containment, own.sparsity, own.smoothness, own.count, own.symmetry,
                         own.labels, own.wholeness, own.total(), scored.disagreement, scored.score()});
    ++table.shape[0];
  }
  return {{"rewards", std::move(table)}};
}

// Under `prefix`, in model space. `names` holds bytes, each name ending with a zero.
void addSkeleton(const Skeleton& skeleton, const std::string& prefix, Tensors& reply) {
  std::vector<Vec3> positions;
  std::map<std::string, std::vector<float>> columns;
  for (const Joint& joint : skeleton) {
    positions.push_back(joint.position);
    columns["parents"].push_back(static_cast<float>(joint.parent));
    columns["names"].insert(columns["names"].end(), joint.name.c_str(),
                            joint.name.c_str() + joint.name.size() + 1);
  }
  for (auto& [name, values] : columns) reply[prefix + name] = {{static_cast<int>(values.size())}, values};
  reply[prefix + "joints"] = fromPoints(positions);
}

// The geometric skeleton under `guess_`; the sampled ones, with their skin tokens, under `0_` for the best
// and so on.
Tensors rank(const Tensors& /*request*/) {
  const Opened& body = opened();
  Tensors reply;
  addSkeleton(body.guess.skeleton, "guess_", reply);
  int index = 0;
  for (const GeneratedRig& rig : rankSamples(labelledBody().solid(), sampler(), body.guess)) {
    const std::string prefix = std::to_string(index++) + "_";
    addSkeleton(rig.fitted.skeleton, prefix, reply);
    reply[prefix + "skin"] = {{static_cast<int>(rig.skin.size())}, {rig.skin.begin(), rig.skin.end()}};
  }
  return reply;
}

// Each slot's first logit and size, and each bin's offset.
Tensors layOut(const Tensors& /*request*/) {
  const auto slots = static_cast<int>(Slot::kDone);
  Tensors reply{{"slots", {{slots, 2}, {}}}, {"offsets", {{kOffsetBins}, {}}}};
  for (int slot = 0; slot < slots; ++slot) {
    const Vocabulary words = vocabularyOf(static_cast<Slot>(slot));
    for (const int value : {words.first, words.size})
      reply["slots"].values.push_back(static_cast<float>(value));
  }
  for (int bin = 0; bin < kOffsetBins; ++bin) reply["offsets"].values.push_back(offsetOf(bin));
  return reply;
}

}  // namespace

Calls tokenCalls() {
  return {{"rig_open", open},       {"rig_targets", makeTargets}, {"rig_start", start},
          {"rig_advance", advance}, {"rig_replay", replay},       {"rig_score", judge},
          {"rig_rank", rank},       {"rig_layout", layOut}};
}

}  // namespace marrow::python

export const DEFAULT_PORT = 4747;

export const HELP = `Marrow gives a 3D character a skeleton, skin weights and motion, on this machine.

Usage:
  marrow rig  FILE... (-o OUT | --out-dir DIR)   Fit a skeleton and weights. An existing rig is replaced.
  marrow skin FILE... (-o OUT | --out-dir DIR)   Compute weights for the file's own skeleton.
  marrow animate RIGGED... (-o OUT | --out-dir DIR) (--motion NAME... | --clip FILE | --video FILE)
                                                 Add clips to a rigged GLB, FBX or VRM. Its rig is kept.
  marrow picture FILE -o OUT.png                 Draw the view to give an image-to-video generator.
  marrow discover FRAME... -o OUT                Find a rig and a clip from one mesh in many poses. The first
                                                 is the rest pose. One file alone gives its own animations.
  marrow discover FILE --video FILE... -o OUT    The same from videos.
  marrow serve [--port N] [--open]               Serve the page on localhost.

FILE is GLB, glTF, VRM, FBX, OBJ, STL, PLY, or a zip that holds one. Gaussian splats may be PLY, SPZ or .splat.
Side files are read from its folder. With --out-dir, a folder stands for the models directly in it.
After --, every word is a FILE, even one that starts with a dash.

Options of rig, skin, animate and discover:
  -o, --output OUT      Write the one FILE to OUT, which ends in .glb, .fbx, .vrm or, for splats, .ply.
  --out-dir DIR         Write each FILE to DIR/<name>.glb. DIR is created if absent.
  --format FORMAT       For --out-dir: glb (default), fbx, vrm or ply.
  --for PRESET          unity, unreal, godot, blender or web. Sets the format, names, axes, units, root bone,
                        origin and rest pose. Any other option wins over it.
  --title TEXT          A VRM's name. Default: the file's.
  --author TEXT         A VRM's author.
  --licence TERMS       A VRM's terms: personal (default), cc0, cc-by, cc-by-sa, cc-by-nd, cc-by-nc,
                        cc-by-nc-sa, cc-by-nc-nd, or the web address of your own.
  --jobs N              Files at a time. Default: one a core, if each has 1 GiB of memory.
  --threads N           Threads for each file's networks, up to 2. Default: the cores that --jobs leaves.
  --skip-existing       Leave a FILE alone if its output exists, as when resuming a batch.
  --json                Print one line of JSON a file.

Options of rig and skin:
  --body BODY           auto (default), humanoid or creature.
  --up AXIS             +x, -x, +y, -y, +z or -z. Guessed by default.
  --front AXIS          The way the model faces. Guessed by default.
  --influences N        Joints a vertex: 4 (default) or 8.
  --correctives         Add morph targets that keep the volume of bent elbows, knees and shoulders.
  --method METHOD       auto (default); geometric, which uses no network; or tokens, which generates
                        the skeleton of any body, as auto does for a creature.
  --seed N              Decides the token method's samples. Default: 0.

Options of rig:
  --skeleton FILE       Fit the skeleton of this glTF, GLB or FBX, keeping its names, hierarchy and axes.
  --detail N            For the token method: -1 for fewer joints, to 1 for more. Default: 0.
  --upright             Stand the model on the origin, Y up, facing +Z. Without it the model stays put.
  --height M            Scale it to M metres tall. Implies --upright.

Options of rig, for humanoids:
  --names STYLE         mixamo (default), unreal, vrm, godot or blender.
  --rest POSE           keep (default), or t or a to move the mesh into that pose.
  --fingers N           auto (default), or 0 to 5 on each hand.
  --twist               Add twist bones to the upper arms, forearms and thighs.

Options of animate:
  --motion NAME...      Built-in loops, made for the body: idle, walk, run, jump, wave, fly, swim, slither,
                        or range, a range-of-motion test.
  --clip FILE           Retarget the clips of an FBX, BVH, GLB or glTF file.
  --take NAME           Only this one of its clips.
  --time SECONDS        For a .ply: the moment of the clip to pose the splats in. Default: 0. Without --motion
                        or --clip, the clip is the file's own.
  --root-motion         Let the body travel. Without it the clips play in place.
  --arm-spacing DEGREES Hold the arms further from the body: -45 to 90. Default: 0.

Options of animate and discover:
  --video FILE          A video made from the picture: a folder of PNG or JPEG frames, or a file that ffmpeg
                        reads. Its camera is found, and its root motion kept.
  --fps N               The rate of a folder or of FRAMEs (default: 30), or to sample a file at.
  --depth FOLDER        A grey picture of depth for each frame.
  --without TERM,...    For animate: terms to leave out, such as limits or feet.
  --detail N            For discover: -1 for fewer joints, to 1 for more. It also takes --up, --front and
                        --influences.

Options of picture:
  --size N              Pixels a side: 256 to 2048. Default: 1024. It also takes --up, --front, --out-dir
                        and --json.

Options of serve:
  --port N              Default: ${DEFAULT_PORT}, or a free port if that is taken. 0 picks a free one.
  --open                Open the page in a browser.

  -h, --help            Print this.
  -v, --version         Print the version.

Examples:
  marrow rig hero.obj -o hero.glb
  marrow rig hero.obj -o hero.glb --rest t --height 1.8 --names unreal
  marrow rig hero.obj -o hero.fbx --for unreal
  marrow rig hero.obj -o hero.vrm --author Ada --licence cc-by
  marrow rig scans/*.ply --out-dir rigged --up +z --json
  marrow animate hero.glb -o moving.glb --motion idle walk run
  marrow animate scan.glb -o striding.ply --motion walk --time 0.25
  marrow animate hero.glb -o dancing.glb --clip salsa.bvh --root-motion
  marrow animate hero.glb -o waving.glb --video waving.mp4
  marrow discover frames/*.obj -o found.glb

Exit status: 0 when every file succeeds, 1 when one fails, 2 for a wrong call.
`;

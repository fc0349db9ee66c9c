/** @param {string} text */
function tell(text) {
  document.getElementById('news')?.replaceChildren(text);
}

document.addEventListener('marrow-rig', ({ detail: { name, rig } }) =>
  tell(`${name} has ${rig.joints.length} joints.`),
);

document.addEventListener('marrow-error', ({ detail: { error } }) => tell(error.message));

// This page takes the file itself, as one that uploads it would.
document.addEventListener('marrow-download', (event) => {
  event.preventDefault();
  const { name, size } = event.detail.file;
  tell(`received ${name}, of ${size} bytes.`);
});

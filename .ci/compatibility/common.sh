# What check and write-fixtures share. They source this from the root of the checkout.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/cairn-releases
copy_dependencies=org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
mkdir -p "$cache"
# It lies in the cache so that a finished build gets there by a rename.
scratch=$(mktemp -d "$cache/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "$*" >&2
  exit 2
}

# Each item is "commit format module...".
mapfile -t releases < <(grep -Ev '^\s*(#|$)' config/releases.txt)
((${#releases[@]})) || fail "config/releases.txt lists no release."
for release in "${releases[@]}"; do
  [[ $release =~ ^[0-9a-f]{40}\ [1-9][0-9]*(\ [a-z0-9-]+)+$ ]] || fail "config/releases.txt has a malformed line: $release"
done

# snapshot TREE OUT MODULE...
# Compiles the modules, the command and what they need. OUT gets MODULE.jar for each, and lib/ with other projects' jars.
snapshot() {
  local tree=$1 out=$2 classes module
  shift 2
  mkdir -p "$out/lib"
  (cd "$tree" && mvn -B -q -pl "$(printf '%s,' "$@")cli" -am compile "$copy_dependencies" \
    -DincludeScope=runtime -DexcludeGroupIds=dev.cairn -DoutputDirectory="$out/lib" </dev/null)
  for classes in "$tree"/*/target/classes; do
    module=$(basename "${classes%/target/classes}")
    jar --create --no-compress --file "$out/$module.jar" -C "$classes" .
  done
}

# build_release COMMIT MODULE...
# Leaves a snapshot of that commit in $cache/COMMIT, unless it is there already.
build_release() {
  local commit=$1 tree=$scratch/source-$1
  shift
  git cat-file -e "$commit^{commit}" || fail "The release $commit is not in this clone. A shallow one needs git fetch --unshallow."
  [[ -d $cache/$commit ]] && return
  echo "Building the release ${commit:0:7} into $cache"
  mkdir "$tree"
  git archive "$commit" | tar -x -C "$tree"
  # Static analysis changes no class, and a later JDK's new warnings must not stop an old release from compiling.
  sed -i -e '/<arg>-Xplugin:ErrorProne.*<\/arg>/d' -e '/<arg>-Werror<\/arg>/d' "$tree/pom.xml"
  snapshot "$tree" "$scratch/$commit" "$@"
  # Another run may have built it meanwhile.
  mv -T "$scratch/$commit" "$cache/$commit" || [[ -d $cache/$commit ]]
}

# shellcheck shell=bash
# Takes programs and sources from the Debian archive that the machine is configured with.

# install_packages PACKAGE...
install_packages() {
    local installed as_root=()
    installed=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | grep -cx installed) || true
    ((installed < $#)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@"
}

# fetch_source PACKAGE FOLDER
# Unpacks FOLDER of the package's upstream source as $OUTSIDE_DIR/PACKAGE, unless that exists.
# apt gets source lists and state of its own, so the system's configuration stays as it is.
fetch_source() {
    local package=$1 folder=$2 state=$OUTSIDE_DIR/apt-$1
    [[ ! -d $OUTSIDE_DIR/$package ]] || return 0
    rm -rf "$state"
    mkdir -p "$state"/{lists/partial,sources.list.d,unpacked}

    # shellcheck disable=SC2016 # apt expands these fields.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
        sort -u >"$state/sources.list"
    [[ -s $state/sources.list ]] || die "apt knows no Debian archive: run apt-get update"

    local apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list"
        -o Dir::Etc::SourceParts="$state/sources.list.d"
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state")
    "${apt[@]}" update
    (cd "$state" && "${apt[@]}" source --download-only "$package")
    tar -xf "$state/$package"_*.orig.tar.?z -C "$state/unpacked" --no-same-owner \
        --wildcards --no-wildcards-match-slash "*/$folder"
    mv "$state"/unpacked/*/"$folder" "$OUTSIDE_DIR/$package"
    rm -r "$state"
}

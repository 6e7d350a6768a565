# shellcheck shell=bash
# Takes packages and sources from the Debian archive that the machine is configured with.

# install_packages PACKAGE...
install_packages() {
    local installed as_root=()
    installed=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | grep -cx installed) || true
    ((installed < $#)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@"
}

# fetch_tarball PACKAGE[=VERSION] DESTINATION [RELEASE]
# Saves the package's upstream tarball as DESTINATION, from the machine's release of Debian or the given one.
# apt gets source lists and state of its own, so the system's configuration stays as it is.
fetch_tarball() {
    local package=$1 destination=$2 state=$2.apt
    rm -rf "$state"
    mkdir -p "$state"/{lists/partial,sources.list.d}

    apt-get indextargets --format "deb-src \$(REPO_URI) ${3:-\$(RELEASE)} main" 'Origin: Debian' ${3:+'Label: Debian'} |
        sort -u >"$state/sources.list"
    if [[ ! -s $state/sources.list ]]; then
        echo "apt knows no Debian archive: run apt-get update" >&2
        return 1
    fi

    local apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list"
        -o Dir::Etc::SourceParts="$state/sources.list.d"
        -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state")
    "${apt[@]}" update
    (cd "$state" && "${apt[@]}" source --download-only "$package")
    mv "$state"/*.orig.tar.?z "$destination"
    rm -r "$state"
}

# fetch_source PACKAGE[=VERSION] FOLDER DESTINATION [RELEASE]
# Unpacks FOLDER of that tarball, or all of it for ".", as DESTINATION unless that exists.
fetch_source() {
    local folder=$2 destination=$3 unpacked=$3.partial members=()
    [[ ! -d $destination ]] || return 0
    install_packages xz-utils
    fetch_tarball "$1" "$destination.tar" "${4:-}"
    mkdir -p "$unpacked"
    [[ $folder == . ]] || members=(--wildcards --no-wildcards-match-slash "*/$folder")
    tar -xf "$destination.tar" -C "$unpacked" --no-same-owner --strip-components 1 "${members[@]}"
    mv "$(realpath "$unpacked/$folder")" "$destination"
    rm -rf "$unpacked" "$destination.tar"
}

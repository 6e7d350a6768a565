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

# fetch_source PACKAGE[=VERSION] FOLDER DESTINATION
# Unpacks FOLDER of the package's upstream source, or all of it for ".", as DESTINATION unless that exists.
# apt gets source lists and state of its own, so the system's configuration stays as it is.
fetch_source() {
    local package=$1 folder=$2 destination=$3 state=$3.apt members=()
    [[ ! -d $destination ]] || return 0
    install_packages xz-utils
    rm -rf "$state"
    mkdir -p "$state"/{lists/partial,sources.list.d,unpacked}

    # shellcheck disable=SC2016 # apt expands these fields.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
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
    [[ $folder == . ]] || members=(--wildcards --no-wildcards-match-slash "*/$folder")
    tar -xf "$state"/*.orig.tar.?z* -C "$state/unpacked" --no-same-owner --strip-components 1 "${members[@]}"
    mv "$(realpath "$state/unpacked/$folder")" "$destination"
    rm -r "$state"
}

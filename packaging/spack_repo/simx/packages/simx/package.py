import hashlib
import os
from pathlib import Path

from spack_repo.builtin.build_systems.autotools import AutotoolsPackage
from spack_repo.builtin.packages.openmpi.package import Openmpi

from spack.package import *

OPEN_MPI_VERSIONS = "4.1.1:4.1,5.0,6.0"


class Simx(AutotoolsPackage):
    """Faster collectives for Open MPI, as a coll component that needs no change to programs.

    Put the tarball that `make dist` makes beside this recipe. Each simx-VERSION.tar.gz there is a version.
    """

    license("BSD-3-Clause")

    for tarball in sorted(Path(__file__).resolve().parent.glob("simx-*.tar.gz")):
        version(
            tarball.name[len("simx-") : -len(".tar.gz")],
            sha256=hashlib.sha256(tarball.read_bytes()).hexdigest(),
            url=tarball.as_uri(),
        )

    variant("simgrid", default=False, description="Build simx-sim, which simulates clusters")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("perl", type="build")  # for Open MPI's configure
    depends_on("pkgconfig", type="build")
    depends_on("check", type="test")
    depends_on("highway@1.0.3:")
    depends_on("hwloc@2.2:")
    depends_on(f"openmpi@{OPEN_MPI_VERSIONS}", type=("build", "link", "run"))
    depends_on("simgrid@3.32:", when="+simgrid")

    requires("platform=linux")
    conflicts("%gcc@:10", msg="simx needs the coroutines of GCC 11")

    # Spack's Open MPI installs no internal headers. As a resource, its source gets into mirrors too.
    for release, details in Openmpi.versions.items():
        if release.satisfies(ver(OPEN_MPI_VERSIONS)):
            resource(
                name=f"openmpi-{release}",
                url=f"https://download.open-mpi.org/release/open-mpi/v{release.up_to(2)}/openmpi-{release}.tar.bz2",
                sha256=details["sha256"],
                placement="ompi-source",
                when=f"^openmpi@={release}",
            )

    sanity_check_is_file = ("lib/openmpi/mca_coll_simx.so",)

    def configure_args(self) -> List[str]:
        openmpi = self.spec["openmpi"]
        args = [f"--libdir={self.prefix.lib}", f"--with-ompi={openmpi.prefix}"]
        # An external Open MPI of a version that Spack does not list, as in HPC-X, must have the headers itself.
        if openmpi.version in Openmpi.versions:
            args.append(f"--with-ompi-source={self.stage.source_path}/ompi-source")
        return args + self.with_or_without("simgrid")

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        """Extends Open MPI's component path, as packaging/modulefile.in does and explains."""
        name, short_name = "OMPI_MCA_opal_mca_base_component_path", "OMPI_MCA_mca_base_component_path"
        if name not in os.environ and short_name in os.environ:
            name = short_name
        folder, defaults = self.prefix.lib.openmpi, ["SYS_DEFAULT", "USR_DEFAULT"]
        if os.environ.get(name, "").split(":") == [folder, *defaults]:
            # `spack unload` reverses these steps. Taking the entries out would leave an empty path, with which
            # Open MPI finds no component at all, whereas the reverse of setting is unsetting.
            env.set(name, os.environ[name])
            return
        env.prepend_path(name, folder)
        for default in defaults:
            env.append_path(name, default)

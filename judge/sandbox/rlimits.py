"""The `ulimit`s that the judge was started under, and that every run would inherit."""

import errno
import resource

_UNLIMITED = float("inf")
_LIMITS = {  # its flag, the unit in which bash gives it, and what it limits
    resource.RLIMIT_NOFILE: ("-n", 1, "open files"),
    resource.RLIMIT_AS: ("-v", 1024, "address space"),
    resource.RLIMIT_DATA: ("-d", 1024, "data size"),
    resource.RLIMIT_STACK: ("-s", 1024, "stack size"),
    resource.RLIMIT_CPU: ("-t", 1, "CPU time"),
    resource.RLIMIT_FSIZE: ("-f", 1024, "file size"),
    resource.RLIMIT_NPROC: ("-u", 1, "processes"),
}
_BY_ERROR: dict[int | None, tuple[int, ...]] = {
    errno.EMFILE: (resource.RLIMIT_NOFILE,),
    errno.ENOMEM: (resource.RLIMIT_AS, resource.RLIMIT_DATA),
    errno.EFBIG: (resource.RLIMIT_FSIZE,),
    errno.EAGAIN: (resource.RLIMIT_NPROC,),
}
_USUAL = {resource.RLIMIT_NOFILE: 1024, resource.RLIMIT_NPROC: 1024, resource.RLIMIT_STACK: 8 << 20}
_DESCRIPTORS = (1 << 16, 10240)  # enough for any -j; macOS refuses more than the second


def hard(kind: int) -> float:
    """Returns a hard limit, or infinity if there is none."""
    limit = resource.getrlimit(kind)[1]
    return _UNLIMITED if limit == resource.RLIM_INFINITY else limit


def lift() -> None:
    """Raises the soft limits as far as they go. The launcher sets the stack's, for each run."""
    for kind in _LIMITS.keys() - {resource.RLIMIT_STACK}:
        soft, most = resource.getrlimit(kind)
        choices = [most]
        if kind == resource.RLIMIT_NOFILE:
            choices = [int(min(max(soft, count), hard(kind))) for count in _DESCRIPTORS]
        for choice in choices:
            try:
                if choice != soft:
                    resource.setrlimit(kind, (choice, most))
                break
            except (ValueError, OSError):
                continue


def _command(kind: int) -> str:
    flag, unit, _ = _LIMITS[kind]
    return f"`ulimit {flag} {hard(kind) // unit:.0f}`"


def too_low(kind: int) -> str:
    """Says that a hard limit is too low, and how to raise it."""
    flag, _, name = _LIMITS[kind]
    advice = f"judge from a shell in which `ulimit -H {flag}` is higher"
    return f"this machine's limit on {name}, {_command(kind)}, is too low; {advice}"


def unusual() -> str:
    """Names the hard limits that are unusually low, to go with a failure of unknown cause."""
    low = ", ".join(_command(kind) for kind in _LIMITS if hard(kind) < _USUAL.get(kind, _UNLIMITED))
    return f"the cause may be this machine's {low}" if low else ""


def shortage(error: BaseException) -> str:
    """Explains an error that comes from a `ulimit` or a lack of memory. Any other gives "".

    Python gives no error number for a thread that cannot start, or for a library that cannot be
    loaded, so those two are known only by their text.
    """
    number = errno.ENOMEM if isinstance(error, MemoryError) else getattr(error, "errno", None)
    if "can't start new thread" in str(error):
        cramped = min(hard(resource.RLIMIT_AS), hard(resource.RLIMIT_DATA)) < _UNLIMITED
        number = errno.ENOMEM if cramped else errno.EAGAIN
    elif isinstance(error, ImportError) and "Too many open files" in str(error):
        number = errno.EMFILE
    elif isinstance(error, ImportError) and "failed to map" in str(error):
        number = errno.ENOMEM
    if kinds := [kind for kind in _BY_ERROR.get(number, ()) if hard(kind) < _UNLIMITED]:
        return too_low(min(kinds, key=hard))
    if number in (errno.ENOMEM, errno.ENFILE, errno.EAGAIN):
        return "this machine is short of memory, files or processes; end some programs, or lower -j"
    return ""

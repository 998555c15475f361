from cuda.bindings import driver, nvrtc

from project import check, supports


def minor_alone():
    _, minor = check(nvrtc.nvrtcVersion())
    return minor >= 1  # FINDING: the minor version alone


def both_at_least():
    _, major, minor = nvrtc.nvrtcVersion()
    if major >= 11 and minor > 7:  # FINDING: 12.0 counts as older than 11.8
        # CHECK-FIXES: if (major, minor) > (11, 7):
        return "new"
    return "old"


def either_below():
    _, packed = driver.cuDriverGetVersion()
    major, minor = packed // 1000, packed % 1000 // 10
    return major < 12 or minor < 4  # FINDING: 13.0 counts as older than 12.4
    # CHECK-FIXES: return (major, minor) < (12, 4)


def pinned():
    _, major, minor = nvrtc.nvrtcVersion()
    return major > 12 or (major >= 12 and minor >= 4)


def pinned_afterwards():
    _, major, minor = nvrtc.nvrtcVersion()
    return minor < 8 and major == 11


def made_up_for():
    _, major, minor = nvrtc.nvrtcVersion()
    return (major >= 12 and minor >= 9) or major >= 13


def judged_elsewhere():
    _, major, minor = nvrtc.nvrtcVersion()
    return supports(major) and minor >= 2


def whole():
    _, packed = driver.cuDriverGetVersion()
    return packed >= 12040


def chosen_by_major():
    _, major, minor = nvrtc.nvrtcVersion()
    return {11: False, 12: minor >= 2}.get(major, True)


def written_as_one():
    _, major, minor = nvrtc.nvrtcVersion()
    return f"{major}0{minor}" if minor < 10 else f"{major}{minor}"


def major_only_printed():
    _, major, minor = nvrtc.nvrtcVersion()
    settings = {"cubin": minor >= 1}  # FINDING: the minor version alone
    print(f"NVRTC {major}.{minor}")
    return settings

import argparse
import logging
from typing import NamedTuple

import training
from cuda.bindings import nvrtc

logger = logging.getLogger(__name__)


class Outcome(NamedTuple):
    ok: bool


def attempt(prog):
    if nvrtc.nvrtcCompileProgram(prog, 0, [])[0]:
        return Outcome(False)
    return Outcome(True)


def status_in_a_class(prog, buffer):
    if attempt(prog).ok:
        nvrtc.nvrtcGetPTX(prog, buffer)


def handler_may_not_return(prog, buffer):
    if nvrtc.nvrtcCompileProgram(prog, 0, [])[0]:
        argparse.ArgumentParser().error("no kernel")
    nvrtc.nvrtcGetPTX(prog, buffer)


def logger_returns(prog, buffer):
    if nvrtc.nvrtcCompileProgram(prog, 0, [])[0]:
        logger.error("no kernel")
    training.reset_gradients()
    nvrtc.nvrtcGetPTX(prog, buffer)  # FINDING: after the compile failed

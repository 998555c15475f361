# lit runs this file with `config` and `lit_config` defined.
if "format" not in lit_config.params:
    lit_config.fatal("start this suite with integration/run")

config.name = "integration"
config.test_format = lit_config.params["format"]
config.test_exec_root = lit_config.params["work"]

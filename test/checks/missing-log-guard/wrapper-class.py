from ctypes import byref, c_int, c_size_t, create_string_buffer


class Library:
    def check(self, status):
        if status != 0:
            raise RuntimeError(status)

    def nvrtcVersion(self):
        major, minor = c_int(), c_int()
        self.check(self.lib.nvrtcVersion(byref(major), byref(minor)))
        return major.value, minor.value

    def describe(self):
        return "%d.%d" % self.nvrtcVersion()

    def log(self, program):
        size = c_size_t()
        self.check(self.lib.nvrtcGetProgramLogSize(program, byref(size)))
        text = create_string_buffer(size.value)
        self.check(self.lib.nvrtcGetProgramLog(program, text))  # STRICT:
        return text.value.decode()

    def expect_success(self, test, status, program):
        test.assertEqual(status, 0, self.log(program))

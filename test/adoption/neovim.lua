-- Drives the server through Neovim's own client. The buffer is never saved
-- under its name: $INPUT is typed into it, and the fixed text goes to $OUTPUT.
local function await(what, condition)
  assert(vim.wait(120000, condition, 20), "timed out waiting for " .. what)
end

local function diagnostics()
  return vim.diagnostic.get(0)
end

local function run()
  local client = vim.lsp.start_client({ name = "cujit-tidy", cmd = { vim.env.TOOL, "--lsp" } })
  vim.lsp.buf_attach_client(0, client)
  await("the server", function()
    local running = vim.lsp.get_client_by_id(client)
    return running and running.initialized
  end)

  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.fn.readfile(vim.env.INPUT))
  await("a diagnostic", function() return #diagnostics() > 0 end)
  local found = diagnostics()[1]
  local line = vim.api.nvim_buf_get_lines(0, found.lnum, found.lnum + 1, true)[1]

  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  vim.lsp.buf.code_action()
  await("the diagnostic to go", function() return #diagnostics() == 0 end)

  vim.fn.writefile({ vim.json.encode({
    code = found.code or found.user_data.lsp.code,
    from_diagnostic = line:sub(found.col + 1),
    text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") .. "\n",
  }) }, vim.env.OUTPUT)
end

local ok, failure = pcall(run)
if not ok then
  io.stderr:write(failure, "\n")
end
vim.cmd(ok and "qall!" or "cquit")

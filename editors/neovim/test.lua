-- Tries the manual's lines in a real client, with `bytewright` on PATH:
--   nvim --headless --clean -l editors/neovim/test.lua

local manual = table.concat(vim.fn.readfile('docs/editors.md'), '\n')
assert(load(manual:match('```lua\n(.-)```')))()

local folder = vim.fn.tempname() .. '/my möd'
vim.fn.mkdir(folder .. '/weapons', 'p')
vim.fn.writefile({ '#define LIVES 3' }, folder .. '/DEFINE.TXT')
vim.fn.writefile({ 'int Twice( int n )', '  return(n*2)' }, folder .. '/GENERIC.SRC')
vim.fn.writefile({ 'Spawn()\r', '  LogMessage("😀" + Twice(LIVE))\r' }, folder .. '/CBAT.SRC')
vim.fn.writefile({ 'GRAWP001', 'REALNAME Bow', 'SCRIPT', '//#CLIENTSIDE', 'x = ;', 'SCRIPTEND' }, folder .. '/weapons/weaponBow.txt')

local function open(name)
  vim.cmd.edit(vim.fn.fnameescape(folder .. '/' .. name))
  assert(vim.wait(60000, function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end), 'no server for ' .. name)
end

-- Waits until `read` gives the value.
local function expect(value, read)
  assert(vim.wait(60000, function() return vim.deep_equal(read(), value) end), vim.inspect(read()))
end

local function findings()
  local describe = function(it) return { it.code, it.lnum, it.col } end
  return vim.tbl_map(describe, vim.diagnostic.get(0))
end

local function lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, true)
end

open('weapons/weaponBow.txt')
expect({ { 'unexpected-token', 4, 4 } }, findings)
vim.api.nvim_buf_set_text(0, 4, 4, 4, 4, { '"é"' })
expect({}, findings)

open('CBAT.SRC')
expect({ { 'unknown-name', 1, 28 } }, findings)
vim.api.nvim_win_set_cursor(0, { 2, 22 })
vim.lsp.buf.code_action({ apply = true })
expect({}, findings)
vim.lsp.buf.rename('Double')
expect({ 'Spawn()', '  LogMessage("😀" + Double(LIVES))' }, lines)

open('GENERIC.SRC')
vim.lsp.buf.format({ timeout_ms = 60000 })
expect({ 'int Double(int n)', '  return(n * 2)' }, lines)

open('CBAT.SRC')
vim.api.nvim_win_set_cursor(0, { 2, 22 })
vim.lsp.buf.definition()
expect('GENERIC.SRC', function() return vim.fn.expand('%:t') end)
print('Neovim: diagnostics, a fix, rename, formatting and definition work\n')

${it.head}(${list(it.parameters)}) {
% for _, line in ipairs(it.lines) do
%   if line == "" then

%   else
  ${line}
%   end
% end
}

${it.head}(${list(it.parameters)}) {
% for _, statement in ipairs(it.lines) do
%   if statement == "" then

%   else
  ${statement}
%   end
% end
}

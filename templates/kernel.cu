% for _, helper in ipairs(it.helpers) do
%   put(helper)
%   if it.file then
#line ${next_line()} ${it.file}
%   end

% end
// ${it.title}
% for _, decision in ipairs(it.decisions) do
%   put(decision)
% end
% for _, accessor in ipairs(it.accessors) do
%   put(accessor.definition)
% end
% if it.attributes then
static __global__ ${it.attributes}
void ${it.name}(${list(it.parameters)}) {
% else
static __global__ void ${it.name}(${list(it.parameters)}) {
% end
% put(it.body)
}
% if it.file then
#line ${next_line()} ${it.file}
% end
% for _, accessor in ipairs(it.accessors) do
#undef ${accessor.name}
% end

% if it.rules[1] then
// From the tuning file: the compute capability, the size above which the rule holds, the block and the cache split.
static const ww_shape_rule ${it.rules_name}[] = {
%   for _, rule in ipairs(it.rules) do
    {${rule}},
%   end
};

% end
static ww_kernel ${it.descriptor} = {
% for _, field in ipairs(it.fields) do
    ${field},
% end
};

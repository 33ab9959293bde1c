## The page-wise functions, against loops over Octave's own.

%!test # factors and pivots
%! for make = each_kind(), for shape = {[1 1], [4 4], [32 32], [33 33], [70 70], [5 3], [3 5]}
%!   A = make{1}([shape{1}, 2, 3]); [m, n] = deal(rows(A), columns(A)); r = min(m, n);
%!   [LU, piv, info] = anyla.pagelu(A);
%!   assert({size(LU), class(LU), size(piv), class(piv)}, {size(A), class(A), [r 2 3], 'int32'});
%!   assert(info, zeros(1, 2, 3, 'int32'));
%!   for k = [1 6]
%!     PA = A(:, :, k);
%!     for i = 1:r, PA([i, piv(i, k)], :) = PA([piv(i, k), i], :); end
%!     expect_close((tril(LU(:, 1:r, k), -1) + full(eye(m, r))) * triu(LU(1:r, :, k)), PA);
%!   end
%! end, end

%!test # divisions, with each flag and expansion
%! flags = {'none', @(A) A; 'transpose', @(A) A.'; 'ctranspose', @(A) A'};
%! for make = each_kind(), for f = 1:3, for n = [3 33]
%!   [flag, op] = flags{f, :};
%!   A = dominant(make{1}(n, n, 2, 1, 2)); B = make{1}(n, 2, 1, 3, 2); C = make{1}(2, n, 1, 3);
%!   X = by_page(@(a, b) op(a) \ b, A, B);
%!   expect_close(anyla.pagemldivide(A, flag, B), X);
%!   expect_close(anyla.pagemrdivide(C, A, flag), by_page(@(c, a) c / op(a), C, A));
%!   [LU, piv] = anyla.pagelu(A);
%!   expect_close(anyla.pagelusolve(LU, piv, flag, B), X);
%! end, end, end

%!test # products, with each pair of flags, and scalars
%! flags = {'none', @(A) A; 'T', @(A) A.'; 'c', @(A) A'};
%! for make = each_kind(), for f = 1:3, for g = 1:3
%!   X = by_page(flags{f, 2}, make{1}(4, 3, 2)); Y = by_page(flags{g, 2}, make{1}(3, 5, 1, 2));
%!   for pair = {X, X, make{1}(1, 1, 2); Y, make{1}(1, 1, 1, 3), Y}
%!     expect_close(anyla.pagemtimes(pair{1}, flags{f, 1}, pair{2}, flags{g, 1}), ...
%!                  by_page(@(x, y) flags{f, 2}(x) * flags{g, 2}(y), pair{:}));
%!   end
%! end, end, end

%!test # inverses, determinants and Cholesky factors
%! for make = each_kind(), for n = [1 5 12]
%!   A = dominant(make{1}(n, n, 3, 2)); S = by_page(@(a) a' * a, A);
%!   expect_close(anyla.pageinv(A), by_page(@inv, A));
%!   expect_close(anyla.pagedet(A), by_page(@det, A));
%!   expect_close(anyla.pagechol(S), by_page(@chol, S));
%!   expect_close(anyla.pagechol(S, 'lower'), by_page(@(s) chol(s, 'lower'), S));
%! end, end

%!test # mixed types, scalar divisors and Octave's special storage
%! for one = each_kind(), for other = each_kind()
%!   A = dominant(one{1}(3, 3, 2)); B = other{1}(3, 3, 2); s = one{1}(1, 1, 2);
%!   expect_close(anyla.pagemldivide(A, B), by_page(@mldivide, A, B));
%!   expect_close(anyla.pagemldivide(s, B), B ./ s);
%!   expect_close(anyla.pagemrdivide(B, s), B ./ s);
%! end, end
%! assert(anyla.pagemtimes(1:3, 2 * eye(3)), [2 4 6]);
%! assert(anyla.pagemtimes(eye(2)(:, [2 1]), [true; false]), [0; 1]);

%!test # many dimensions, and results that Octave allocates
%! A = dominant(randn([2 2 2 * ones(1, 9)]));
%! expect_close(anyla.pageinv(A), by_page(@inv, A));
%! A = randn(3, 3, 65537); kept = A + 0; [LU, piv] = anyla.pagelu(A); first = LU + 0;
%! anyla.pagelu(-A);
%! assert(isequal(A, kept) && isequal(LU, first) && isequal(size(piv), [3 65537]));
%! expect_close(LU(:, :, end), lu(A(:, :, end)));
%! assert(isequal(anyla.pagemtimes(2, 1:20000), 2:2:40000) && ~any(zeros(1, 20000)));

%!test # empty arrays
%! assert(anyla.pagemtimes(ones(3, 0, 2), ones(0, 3)), zeros(3, 3, 2));
%! assert(anyla.pagemldivide(eye(3), ones(3, 1, 0)), zeros(3, 1, 0));
%! assert(anyla.pagedet(zeros(0, 0, 2)), ones(1, 1, 2));
%! assert(anyla.pageinv([]), []);
%! [LU, piv, info] = anyla.pagelu(zeros(0, 0, 2));
%! assert({size(LU), size(piv), info}, {[0 0 2], [0 2], int32([0 0])});
%! assert(anyla.pagelusolve(LU, piv, zeros(0, 1)), zeros(0, 1, 2));

%!test # singular pages are named, and spare their neighbours
%! A = repmat(magic(3), 1, 1, 2, 3); A(:, :, 2, 2) = 1; b = ones(3, 1);
%! [LU, piv, info] = anyla.pagelu(A);
%! assert(info(:)', int32([0 0 0 2 0 0]));
%! X = expect_warning('anyla:singularMatrix', 'A(:,:,2,2)', @() anyla.pagemldivide(A, b));
%! assert(squeeze(isfinite(X(1, 1, :)))', logical([1 1 1 0 1 1]));
%! Y = expect_warning('anyla:singularMatrix', 'X(:,:,2,2)', @() anyla.pageinv(A));
%! assert(Y(:, :, 4), Inf(3));
%! expect_warning('anyla:singularMatrix', 'LU(:,:,2,2)', @() anyla.pagelusolve(LU, piv, b));
%! H = cat(3, eye(13), hilb(13), hilb(13));
%! expect_warning('anyla:nearlySingularMatrix', '2 pages', @() anyla.pagemrdivide(ones(1, 13), H));
%! expect_warning('anyla:nearlySingularMatrix', 'X(:,:,1)', @() anyla.pageinv(single(hilb(7))));
%! expect_warning('anyla:illConditionedMatrix', 'NaN', @() anyla.pageinv([1 NaN; 2 3]));
%! expect_warning('', '', @() nthargout(2, @anyla.pagemldivide, A, b));

%!test # rcond is that of A, whatever the flag
%! A = [1 0 0; 50 1 0; 50 0 1];
%! assert(nthargout(2, @anyla.pageinv, A), rcond(A), -1e-12);
%! assert(nthargout(2, @anyla.pagemldivide, A, 'transpose', ones(3, 1, 2)), rcond(A), -1e-12);
%! assert(nthargout(2, @anyla.pagemrdivide, ones(1, 3), A), rcond(A), -1e-12);

%!test # pages that are not positive definite
%! A = cat(3, 4 * eye(2), ones(2));
%! [R, flag] = anyla.pagechol(A);
%! assert({R, flag}, {cat(3, 2 * eye(2), NaN(2)), int32([0 2])});
%! expect_error('anyla:notPositiveDefinite', 'A(:,:,2)', @() anyla.pagechol(A));

%!test # refusals
%! A = ones(3, 3, 2);
%! expect_error('anyla:notSquare', 'least-squares', @() anyla.pagemldivide(ones(3, 2), A));
%! expect_error('anyla:size', 'B is 2 x 1', @() anyla.pagemldivide(A, [1; 1]));
%! expect_error('anyla:size', 'columns', @() anyla.pagemrdivide([1; 1; 1], A));
%! expect_error('anyla:size', 'Y is 3 x 3 x 4', @() anyla.pagemtimes(A, ones(3, 3, 4)));
%! expect_error('anyla:size', '2 x 2 pages of Y', @() anyla.pagemtimes(A, ones(2)));
%! expect_error('anyla:option', 'transpA', @() anyla.pagemldivide(A, 'flip', A));
%! expect_error('anyla:type', 'transpX', @() anyla.pagemtimes(A, A, A, A));
%! expect_error('anyla:type', 'double(A)', @() anyla.pagelu(int8(A)));
%! expect_error('anyla:type', 'cell', @() anyla.pagedet({1}));
%! expect_error('anyla:sparse', 'full(X)', @() anyla.pageinv(speye(2)));
%! expect_error('anyla:nargin', 'anyla.pagelu: takes (A)', @() anyla.pagelu());
%! expect_error('anyla:nargout', '1 output', @() eval('[~, ~] = anyla.pagedet(1);'));
%! expect_error('anyla:size', 'piv is 3 x 1', @() anyla.pagelusolve(A, [1; 2; 3], A));
%! expect_error('anyla:value', 'piv(2) is 4', @() anyla.pagelusolve(eye(3), [1; 4; 3], A));
%! expect_error('anyla:unsupported', 'permute', ...
%!              @() anyla.pagemtimes(ones(1, 1, 2, 1, 2, 1, 2), ones(1, 1, 1, 2, 1, 2, 1, 2)));

! What differs for a Fortran caller: user operations, MPI_IN_PLACE, and arrays of handles that the bindings convert.
module checks
    use mpi
    implicit none
    integer, parameter :: modulus = 10007
    integer :: rank, ranks, ierror

contains

    subroutine expect(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (condition) return
        print '(3a, i0)', 'FAILED: ', what, ' on rank ', rank
        error stop
    end subroutine

    ! Each pair (a, b) is the map x -> a x + b. Composing them does not commute.
    subroutine compose(left, right, length, datatype)
        integer :: length, datatype
        integer :: left(2, length), right(2, length)
        call expect(datatype == MPI_2INTEGER, 'the handle that a user operation is given')
        right(2, :) = mod(left(1, :) * right(2, :) + left(2, :), modulus)
        right(1, :) = mod(left(1, :) * right(1, :), modulus)
    end subroutine

    function maps_of(owner, length) result(maps)
        integer, intent(in) :: owner, length
        integer :: maps(2, length), i
        maps = reshape([(mod(7 * i + 31 * owner, modulus), i = 1, 2 * length)], shape(maps))
    end function

    subroutine check_user_operation(length)
        integer, intent(in) :: length
        integer, asynchronous :: maps(2, length)
        integer :: expected(2, length), op, request, owner

        expected = maps_of(ranks - 1, length)
        do owner = ranks - 2, 0, -1
            call compose(maps_of(owner, length), expected, length, MPI_2INTEGER)
        end do
        call MPI_Op_create(compose, .false., op, ierror)

        call MPI_Allreduce(maps_of(rank, length), maps, length, MPI_2INTEGER, op, MPI_COMM_WORLD, ierror)
        call expect(all(maps == expected), 'allreduce with a user operation')

        maps = maps_of(rank, length)
        call MPI_Iallreduce(MPI_IN_PLACE, maps, length, MPI_2INTEGER, op, MPI_COMM_WORLD, request, ierror)
        call MPI_Op_free(op, ierror)
        call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
        call expect(all(maps == expected), 'iallreduce in place with a user operation')
    end subroutine

    subroutine check_in_place(round)
        integer, intent(in) :: round
        double precision :: values(ranks)
        integer :: i

        values = -1
        values(rank + 1) = rank + round
        call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, values, 1, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, ierror)
        call MPI_Allreduce(MPI_IN_PLACE, values, ranks, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
        call expect(all(nint(values) == [(ranks * (i + round), i = 0, ranks - 1)]), 'allgather and allreduce in place')
    end subroutine

    ! The bindings free their converted datatypes on return, and the second call then takes over that memory.
    subroutine check_ialltoallw(round)
        integer, intent(in) :: round
        integer, asynchronous :: sent(ranks), received(ranks, 2)
        integer :: counts(ranks, 2), types(ranks, 2), displacements(ranks), requests(2), i

        sent = [(round + 100 * rank + i, i = 0, ranks - 1)]
        displacements = [(4 * i, i = 0, ranks - 1)]
        counts = spread([1, 4], 1, ranks)
        types = spread([MPI_INTEGER, MPI_BYTE], 1, ranks)
        do i = 1, 2
            call MPI_Ialltoallw(sent, counts(:, i), displacements, types(:, i), received(1, i), counts(:, i), &
                                displacements, types(:, i), MPI_COMM_WORLD, requests(i), ierror)
        end do
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierror)
        call expect(all(received == spread([(round + 100 * i + rank, i = 0, ranks - 1)], 2, 2)), 'ialltoallw')
    end subroutine

end module

program fortran_calls
    use checks
    implicit none
    integer :: round

    call MPI_Init(ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
    do round = 1, 40
        call check_user_operation(merge(20000, 3, mod(round, 10) == 1))
        call check_in_place(round)
        call check_ialltoallw(round)
    end do
    if (rank == 0) print '(a)', 'ok'
    call MPI_Finalize(ierror)
end program
